# Gives a target the project's warnings and floating-point rules.
function(heightstack_configure target)
  # Contraction into fused multiply-adds would make heights differ between processors.
  set(cxx -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers -ffp-contract=off)
  set(cuda --fmad=false -Xcompiler=-Wall -Xcompiler=-Wextra -Xcompiler=-Wno-missing-field-initializers)
  if(HEIGHTSTACK_WERROR)
    list(APPEND cxx -Werror)
    list(APPEND cuda --Werror=all-warnings -Xcompiler=-Werror)
  endif()
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${cxx}>" "$<$<COMPILE_LANGUAGE:CUDA>:${cuda}>")
endfunction()

# Adds the static library heightstack_NAME. Headers are included by their path from the repository's root.
function(heightstack_library name)
  add_library(heightstack_${name} STATIC ${ARGN})
  target_include_directories(heightstack_${name} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>")
  heightstack_configure(heightstack_${name})
endfunction()

# Each .cu file includes the code of a cell for itself, and so cannot share a translation unit.
function(heightstack_add_cuda_sources target)
  target_sources(${target} PRIVATE ${ARGN})
  set_source_files_properties(${ARGN} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# Lets the named sources of a target be compiled once for each instruction set. Vectors of no fixed size cannot be held in arrays.
function(heightstack_use_highway target)
  # Such a source includes itself, and so cannot share a translation unit.
  if(ARGN)
    set_source_files_properties(${ARGN} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  endif()
  target_link_libraries(${target} PRIVATE PkgConfig::Highway)
  target_compile_definitions(${target} PRIVATE "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
endfunction()
