heightstack_library(raster fill_voids.cpp mask.cpp reader.cpp shrink.cpp survey.cpp)
target_link_libraries(heightstack_raster PUBLIC heightstack_kernels heightstack_support TBB::tbb)
