heightstack_library(shapes courses.cpp figures.cpp fitted_shape.cpp ground_sections.cpp pads.cpp profiles.cpp regression.cpp
  scatter.cpp)
target_link_libraries(heightstack_shapes PUBLIC heightstack_stack)
