# Sets HEIGHTSTACK_HAS_CUDA, and enables the language where a toolkit that knows C++20 is found.
set(HEIGHTSTACK_HAS_CUDA OFF)

# nvcc refuses a GCC that is newer than itself.
function(heightstack_suits_nvcc result compiler)
  execute_process(COMMAND "${CMAKE_CUDA_COMPILER}" -ccbin "${compiler}" -x cu -E /dev/null
                  RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  if(NOT status EQUAL 0)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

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
      set(wanted "${CMAKE_MATCH_1}${CMAKE_MATCH_2}")
      # A GPU that is newer than nvcc gets the newest PTX that it can compile. An older one is left to the CPU.
      execute_process(COMMAND "${CMAKE_CUDA_COMPILER}" --list-gpu-code OUTPUT_VARIABLE codes ERROR_QUIET)
      string(REGEX MATCHALL "[0-9]+" known "${codes}")
      foreach(code IN LISTS known)
        if(code LESS_EQUAL wanted AND code GREATER architecture)
          set(architecture ${code})
        endif()
      endforeach()
      if(NOT architecture EQUAL wanted)
        message(STATUS "This GPU is sm_${wanted}, which nvcc or Heightstack does not know; compiling for sm_${architecture}")
      endif()
    endif()
    set(CMAKE_CUDA_ARCHITECTURES "${architecture}" CACHE STRING "GPU architectures to compile for")
  endif()
  if(NOT DEFINED CMAKE_CUDA_HOST_COMPILER AND NOT DEFINED ENV{CUDAHOSTCXX})
    find_program(CMAKE_CUDA_HOST_COMPILER NAMES g++ g++-15 g++-14 g++-13 g++-12 VALIDATOR heightstack_suits_nvcc REQUIRED)
  endif()
  # nvcc knows no later standard, so neither may the headers that .cu files include.
  set(CMAKE_CUDA_STANDARD 20)
  set(CMAKE_CUDA_EXTENSIONS OFF)
  enable_language(CUDA)
  # The host compiler's folders would bring its older C++ runtime into the link.
  list(FILTER CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES EXCLUDE REGEX "/gcc/")
  set(HEIGHTSTACK_HAS_CUDA ON)
  message(STATUS "CUDA ${CUDAToolkit_VERSION}, architectures ${CMAKE_CUDA_ARCHITECTURES}")
else()
  message(STATUS "No CUDA Toolkit 12 or later in use: building the CPU back end alone")
endif()
