# Sets HEIGHTSTACK_HAS_CUDA, and enables the language where a toolkit that knows C++20 is found.
set(HEIGHTSTACK_HAS_CUDA OFF)

if(HEIGHTSTACK_CUDA)
  find_package(CUDAToolkit 12 QUIET)
endif()

if(HEIGHTSTACK_CUDA AND CUDAToolkit_FOUND)
  if(NOT CMAKE_CUDA_COMPILER)
    set(CMAKE_CUDA_COMPILER "${CUDAToolkit_NVCC_EXECUTABLE}")
  endif()
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    # This machine's GPU, or with none the oldest that CUDA 13 supports, whose PTX any later driver compiles.
    execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader OUTPUT_VARIABLE capability ERROR_QUIET)
    set(architecture 75)
    if(capability MATCHES "^([0-9]+)\\.([0-9])")
      set(architecture "${CMAKE_MATCH_1}${CMAKE_MATCH_2}")
    endif()
    set(CMAKE_CUDA_ARCHITECTURES "${architecture}" CACHE STRING "GPU architectures to compile for")
  endif()
  enable_language(CUDA)
  # CMake 3.25 rejects CMAKE_CUDA_STANDARD 20, and would otherwise pass on the C++ standard, decayed.
  unset(CMAKE_CUDA_STANDARD_DEFAULT)
  set(HEIGHTSTACK_HAS_CUDA ON)
  message(STATUS "CUDA ${CUDAToolkit_VERSION}, architectures ${CMAKE_CUDA_ARCHITECTURES}")
else()
  message(STATUS "No CUDA Toolkit 12 or later in use: building the CPU back end alone")
endif()
