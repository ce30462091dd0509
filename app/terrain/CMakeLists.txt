heightstack_library(terrain describe.cpp grid.cpp inspect.cpp notes.cpp feed.cpp plan.cpp resident_layers.cpp speed.cpp resources.cpp terrain.cpp)
target_link_libraries(heightstack_terrain PUBLIC heightstack_io)
