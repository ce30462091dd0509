heightstack_library(terrain
  composite.cpp
  describe.cpp
  feed.cpp
  fitting.cpp
  free_grid.cpp
  height_cache.cpp
  inspect.cpp
  loader.cpp
  notes.cpp
  plan.cpp
  recipes.cpp
  resources.cpp
  site.cpp
  sources.cpp
  speed.cpp
  terrain.cpp)
target_link_libraries(heightstack_terrain PUBLIC heightstack_io)
