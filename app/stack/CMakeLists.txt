heightstack_library(stack document.cpp stack.cpp stack_reader.cpp stack_writer.cpp wording.cpp)
target_link_libraries(heightstack_stack PUBLIC heightstack_raster PRIVATE PkgConfig::Toml)
