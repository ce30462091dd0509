add_executable(heightstack
  bench.cpp
  build.cpp
  command_line.cpp
  console.cpp
  doctor.cpp
  info.cpp
  main.cpp
  probe.cpp
  render.cpp
  values.cpp
  view.cpp
  view_options.cpp)
heightstack_configure(heightstack)
target_compile_definitions(heightstack PRIVATE HEIGHTSTACK_VERSION="${PROJECT_VERSION}")
target_link_libraries(heightstack PRIVATE heightstack_ui CLI11::CLI11 nlohmann_json::nlohmann_json)
