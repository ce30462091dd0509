heightstack_library(export exports.cpp maps.cpp meshes.cpp output_plan.cpp presets.cpp raster_set.cpp report.cpp)
target_link_libraries(heightstack_export PUBLIC heightstack_terrain heightstack_mesh)
