// TIFF and GeoTIFF.
#pragma once

#include "app/io/formats.hpp"
#include "app/raster/stored_samples.hpp"

namespace heightstack {

bool isTiff(std::string_view head);
ReaderPointer openTiff(Source source);

/// The first band of a file, taken as `header` and `storage` say. Null unless it is a TIFF of that size and type.
ReaderPointer openTiffAs(const std::filesystem::path& path, RasterHeader header, const Storage& storage);

/// Writes float32 metres, with NaN as nodata.
WriterPointer openTiffWriter(OutputFile& file, const OutputHeader& header);

}  // namespace heightstack
