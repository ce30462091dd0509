heightstack_library(support input_file.cpp output_file.cpp system.cpp text.cpp)
target_link_libraries(heightstack_support PUBLIC fmt::fmt TBB::tbb PRIVATE ${CMAKE_DL_LIBS})
