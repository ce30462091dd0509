heightstack_library(export
  built_heights.cpp
  exports.cpp
  input_guard.cpp
  maps.cpp
  meshes.cpp
  output_plan.cpp
  presets.cpp
  project.cpp
  raster_set.cpp
  rasters.cpp
  report.cpp)
target_link_libraries(heightstack_export PUBLIC heightstack_mesh heightstack_terrain)
