heightstack_library(io
  colour.cpp
  companions.cpp
  export.cpp
  folders.cpp
  formats.cpp
  inputs.cpp
  open_raster.cpp
  sidecar.cpp
  source.cpp
  tile_names.cpp
  tile_places.cpp
  formats/bmp.cpp
  formats/esri_ascii.cpp
  formats/exr.cpp
  formats/gdal_formats.cpp
  formats/hgt.cpp
  formats/netcdf_length.cpp
  formats/pgm.cpp
  formats/png_chunks.cpp
  formats/png_filters.cpp
  formats/png_reader.cpp
  formats/png_writer.cpp
  formats/raw.cpp
  formats/stb_reader.cpp
  formats/surfer.cpp
  formats/text_grid.cpp
  formats/tiff_handle.cpp
  formats/tiff_predictors.cpp
  formats/tiff_reader.cpp
  formats/tiff_writer.cpp
  formats/words.cpp)
target_link_libraries(heightstack_io
  PUBLIC heightstack_gis heightstack_stack
  PRIVATE nlohmann_json::nlohmann_json OpenEXR::OpenEXR PkgConfig::Deflate PkgConfig::Isal PkgConfig::Stb TIFF::TIFF)
heightstack_use_highway(heightstack_io formats/png_filters.cpp formats/tiff_predictors.cpp)
