heightstack_library(io
  export.cpp
  formats.cpp
  grey.cpp
  inputs.cpp
  open_raster.cpp
  sidecar.cpp
  formats/png_chunks.cpp
  formats/png_filters.cpp
  formats/png_reader.cpp
  formats/png_writer.cpp
  formats/raw.cpp
  formats/stb_reader.cpp)
target_link_libraries(heightstack_io
  PUBLIC heightstack_stack
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::Isal PkgConfig::Stb)
heightstack_use_highway(heightstack_io)
