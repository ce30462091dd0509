heightstack_library(stack document.cpp stack.cpp stack_reader.cpp stack_writer.cpp toml_trivia.cpp)
target_link_libraries(heightstack_stack PUBLIC heightstack_raster PRIVATE PkgConfig::Toml)
