find_package(GTest REQUIRED)
find_package(PNG REQUIRED)
find_package(X11 REQUIRED)
include(GoogleTest)

heightstack_library(test_support
  support/files.cpp
  support/gdal_tools.cpp
  support/meshes.cpp
  support/processors.cpp
  support/program.cpp
  support/random_edits.cpp
  support/reference.cpp
  support/terrains.cpp
  support/whole_ground.cpp)
target_link_libraries(heightstack_test_support PUBLIC
  heightstack_terrain GTest::gmock GTest::gtest_main nlohmann_json::nlohmann_json OpenEXR::OpenEXR PkgConfig::Stb PNG::PNG)
set_property(SOURCE support/gdal_tools.cpp PROPERTY COMPILE_DEFINITIONS HEIGHTSTACK_HAS_GDAL=$<BOOL:${GDAL_FOUND}>)
heightstack_use_highway(heightstack_test_support)

heightstack_library(fuzz_targets fuzz/targets.cpp ../app/cli/values.cpp)
target_link_libraries(heightstack_fuzz_targets PUBLIC heightstack_io PRIVATE glm::glm ZLIB::ZLIB)
if(HEIGHTSTACK_SANITIZE STREQUAL fuzz)
  add_executable(heightstack_fuzz fuzz/main.cpp)
  target_link_options(heightstack_fuzz PRIVATE -fsanitize=fuzzer)
  target_link_libraries(heightstack_fuzz PRIVATE heightstack_fuzz_targets)
endif()

add_executable(heightstack_tests
  fuzz/findings_test.cpp
  unit/bands_test.cpp
  unit/commit_test.cpp
  unit/deflate_test.cpp
  unit/spill_test.cpp
  unit/build_terrain_test.cpp
  unit/editing_test.cpp
  unit/erosion_test.cpp
  unit/fill_voids_test.cpp
  unit/filters_test.cpp
  unit/groups_test.cpp
  unit/masks_test.cpp
  unit/materials_test.cpp
  unit/inputs_test.cpp
  unit/layers_test.cpp
  unit/mesh_export_test.cpp
  unit/paint_test.cpp
  unit/plane_store_test.cpp
  unit/png_test.cpp
  unit/readers_test.cpp
  unit/render_test.cpp
  unit/rivers_test.cpp
  unit/shapes_test.cpp
  unit/camera_test.cpp
  unit/picture_test.cpp
  unit/layer_view_test.cpp
  end_to_end/view_commands_test.cpp
  unit/terrain_test.cpp
  unit/text_rasters_test.cpp
  unit/tiles_test.cpp
  unit/warp_test.cpp
  unit/water_test.cpp
  end_to_end/bad_input_test.cpp
  end_to_end/commands_test.cpp
  end_to_end/conventions_test.cpp
  end_to_end/defaults_test.cpp
  end_to_end/downloads_test.cpp
  end_to_end/drawing_commands_test.cpp
  end_to_end/migration_test.cpp
  end_to_end/safe_outputs_test.cpp
  end_to_end/export_test.cpp
  end_to_end/formats_test.cpp
  end_to_end/georeference_test.cpp
  end_to_end/geotiff_test.cpp
  end_to_end/install_test.cpp
  end_to_end/large_test.cpp
  end_to_end/manual_test.cpp
  end_to_end/material_commands_test.cpp
  end_to_end/mesh_files_test.cpp
  end_to_end/network_test.cpp
  end_to_end/pinned_test.cpp
  end_to_end/real_files_test.cpp
  end_to_end/shaping_test.cpp
  end_to_end/water_commands_test.cpp
  end_to_end/stack_file_test.cpp)
heightstack_configure(heightstack_tests)
target_link_libraries(heightstack_tests PRIVATE
  heightstack_fuzz_targets heightstack_mesh heightstack_render heightstack_test_support OpenEXR::OpenEXR ZLIB::ZLIB)
target_compile_definitions(heightstack_tests PRIVATE HEIGHTSTACK_SOURCE="${PROJECT_SOURCE_DIR}")
gtest_discover_tests(heightstack_tests NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 300)

# A program of its own, since CUDA shares buffers with only one of GLX and EGL in a process.
add_executable(heightstack_window_tests window/drawing_test.cpp window/driver.cpp window/editor_test.cpp
  window/erosion_test.cpp window/leak_test.cpp window/materials_test.cpp window/viewport_test.cpp
  window/window_test.cpp window/x11.cpp)
set_source_files_properties(window/x11.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)  # Xlib has a Window too.
heightstack_configure(heightstack_window_tests)
target_link_libraries(heightstack_window_tests PRIVATE heightstack_ui heightstack_test_support imgui X11::X11)
gtest_discover_tests(heightstack_window_tests NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST
  PROPERTIES TIMEOUT 300 RESOURCE_LOCK mouse)

add_executable(first_frame bench/first_frame.cpp)
heightstack_configure(first_frame)
target_link_libraries(first_frame PRIVATE heightstack_ui)

add_executable(drawing_speed bench/drawing_speed.cpp)
heightstack_configure(drawing_speed)
target_link_libraries(drawing_speed PRIVATE heightstack_ui)

add_executable(frame_times bench/frame_times.cpp)
heightstack_configure(frame_times)
target_link_libraries(frame_times PRIVATE heightstack_render)

add_executable(layer_speed bench/layer_speed.cpp)
heightstack_configure(layer_speed)
target_link_libraries(layer_speed PRIVATE heightstack_test_support)

add_executable(water_speed bench/water_speed.cpp)
heightstack_configure(water_speed)
target_link_libraries(water_speed PRIVATE heightstack_test_support)

add_executable(mesh_speed bench/mesh_speed.cpp)
heightstack_configure(mesh_speed)
target_link_libraries(mesh_speed PRIVATE heightstack_mesh)

if(HEIGHTSTACK_HAS_CUDA)
  add_executable(naive_kernel bench/naive_kernel.cu)
  heightstack_configure(naive_kernel)
  target_link_libraries(naive_kernel PRIVATE heightstack_kernels)
endif()
