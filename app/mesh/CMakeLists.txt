heightstack_library(mesh
  block_mesh.cpp
  budget.cpp
  delaunay.cpp
  glb.cpp
  mesh_export.cpp
  obj.cpp
  placement.cpp
  seams.cpp
  solid.cpp
  stl.cpp
  triangulate.cpp
  worst_sample.cpp)
target_link_libraries(heightstack_mesh PUBLIC heightstack_raster PRIVATE glm::glm nlohmann_json::nlohmann_json)
heightstack_use_highway(heightstack_mesh worst_sample.cpp)
