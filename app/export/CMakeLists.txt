heightstack_library(export
  built_heights.cpp
  engine_sets.cpp
  exports.cpp
  input_guard.cpp
  maps.cpp
  material_maps.cpp
  meshes.cpp
  output_plan.cpp
  presets.cpp
  project.cpp
  raster_set.cpp
  rasters.cpp
  report.cpp
  shape_export.cpp)
target_link_libraries(heightstack_export PUBLIC heightstack_mesh heightstack_terrain PRIVATE nlohmann_json::nlohmann_json)
