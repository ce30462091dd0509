heightstack_library(stack
  document.cpp
  material_sets.cpp
  overrides.cpp
  stack.cpp
  stack_reader.cpp
  stack_writer.cpp
  toml_trivia.cpp
  tree.cpp
  validation.cpp)
target_link_libraries(heightstack_stack PUBLIC heightstack_operators PRIVATE PkgConfig::Toml)
