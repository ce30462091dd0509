# A build for finding faults: it has no CUDA, and compiles as quickly as it can.
if(NOT HEIGHTSTACK_SANITIZE)
  return()
endif()

set(HEIGHTSTACK_CUDA OFF)
set(CMAKE_CXX_FLAGS_RELEASE -O1)
# Types are hidden from the GDAL module, so the check of virtual tables would take its classes for strangers.
set(sanitizers -fsanitize=address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all)
if(HEIGHTSTACK_SANITIZE STREQUAL fuzz)
  list(APPEND sanitizers -fsanitize=fuzzer-no-link)
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${sanitizers};-gline-tables-only;-fno-omit-frame-pointer>")
add_compile_definitions(HEIGHTSTACK_SANITIZED _GLIBCXX_ASSERTIONS)
add_link_options(${sanitizers})

# clang would take the C++ library of the distribution's older GCC.
execute_process(COMMAND g++ -print-libgcc-file-name OUTPUT_VARIABLE libgcc COMMAND_ERROR_IS_FATAL ANY)
cmake_path(GET libgcc PARENT_PATH gcc_folder)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:--gcc-install-dir=${gcc_folder}>")
add_link_options("--gcc-install-dir=${gcc_folder}")

add_library(sanitizer_hooks OBJECT tests/support/sanitizer_hooks.cpp)
link_libraries($<TARGET_OBJECTS:sanitizer_hooks>)
