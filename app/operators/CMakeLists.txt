# Every file of filters/ is compiled into both back ends, so that a new one needs only its entry in operators.hpp.
file(GLOB filters CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" filters/*.inl)
list(TRANSFORM filters REPLACE "(.+)" "#include \"\\1\"\n")
string(JOIN "" includes ${filters})
file(CONFIGURE OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/generated/filters.inl" CONTENT "${includes}")

heightstack_library(operators
  cpu_grid_kernels.cpp
  cpu_operators.cpp
  erosion/erosion.cpp
  erosion/levels.cpp
  erosion/talus.cpp
  gaussian.cpp
  map_pool.cpp
  operators.cpp
  stored_map.cpp
  water/basins.cpp
  water/drainage.cpp
  water/forest.cpp
  water/reversal.cpp
  water/spanning_tree.cpp
  water/tiling.cpp
  water/water.cpp)
target_include_directories(heightstack_operators PUBLIC "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(heightstack_operators PUBLIC heightstack_raster)
heightstack_use_highway(heightstack_operators cpu_grid_kernels.cpp cpu_operators.cpp)
if(HEIGHTSTACK_HAS_CUDA)
  heightstack_add_cuda_sources(heightstack_operators cuda_grid_kernels.cu cuda_operators.cu water/water_kernels.cu)
endif()
