heightstack_library(support file_watcher.cpp input_file.cpp output_file.cpp paths.cpp system.cpp text.cpp wording.cpp)
target_link_libraries(heightstack_support PUBLIC fmt::fmt TBB::tbb PRIVATE ${CMAKE_DL_LIBS})
