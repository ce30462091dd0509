find_package(GTest REQUIRED)
find_package(PNG REQUIRED)
find_package(X11 REQUIRED)
include(GoogleTest)

add_executable(heightstack_tests
  support/files.cpp
  support/processors.cpp
  support/program.cpp
  support/reference.cpp
  unit/build_terrain_test.cpp
  unit/fill_voids_test.cpp
  unit/inputs_test.cpp
  unit/plane_store_test.cpp
  unit/png_test.cpp
  unit/readers_test.cpp
  unit/render_test.cpp
  unit/terrain_test.cpp
  end_to_end/bad_input_test.cpp
  end_to_end/commands_test.cpp
  end_to_end/real_files_test.cpp
  window/x11.cpp
  window/window_test.cpp)
heightstack_configure(heightstack_tests)
target_link_libraries(heightstack_tests PRIVATE
  heightstack_ui GTest::gmock GTest::gtest_main nlohmann_json::nlohmann_json PkgConfig::Stb PNG::PNG X11::X11)
heightstack_use_highway(heightstack_tests)
add_dependencies(heightstack_tests heightstack)

gtest_discover_tests(heightstack_tests TEST_FILTER "-*WindowTest*" NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 300)
# There is one mouse.
gtest_discover_tests(heightstack_tests TEST_FILTER "*WindowTest*" NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST
  PROPERTIES TIMEOUT 300 RESOURCE_LOCK display)

if(HEIGHTSTACK_HAS_CUDA)
  add_executable(naive_kernel bench/naive_kernel.cu)
  heightstack_configure(naive_kernel)
  target_link_libraries(naive_kernel PRIVATE heightstack_kernels)
endif()
