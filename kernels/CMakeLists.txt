heightstack_library(kernels
  backend.cpp
  layer_describer.cpp
  layer_table.cpp
  plane_store.cpp
  resident_shape.cpp
  samples.cpp
  shape.cpp
  cpu/build_terrain.cpp
  cpu/cpu_backend.cpp
  cpu/host_memory.cpp)
target_link_libraries(heightstack_kernels PRIVATE fmt::fmt TBB::tbb)
heightstack_use_highway(heightstack_kernels cpu/build_terrain.cpp)
target_compile_definitions(heightstack_kernels PUBLIC HEIGHTSTACK_HAS_CUDA=$<BOOL:${HEIGHTSTACK_HAS_CUDA}>)

if(HEIGHTSTACK_HAS_CUDA)
  heightstack_add_cuda_sources(heightstack_kernels cuda/build_terrain.cu cuda/height_range.cu)
  target_sources(heightstack_kernels PRIVATE cuda/cuda_backend.cpp)
  target_link_libraries(heightstack_kernels PUBLIC CUDA::cudart_static)
else()
  target_sources(heightstack_kernels PRIVATE cuda/no_cuda_backend.cpp)
endif()
