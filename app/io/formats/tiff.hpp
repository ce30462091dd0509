// Reads and writes TIFF and GeoTIFF.
#pragma once

#include "app/io/formats.hpp"
#include "app/raster/stored_samples.hpp"

namespace heightstack {

bool isTiff(std::string_view head);
ReaderPointer openTiff(Source source);

/// Opens the first band of a TIFF with the given header and storage. Returns null unless the file has that size and
/// type.
ReaderPointer openTiffAs(const std::filesystem::path& path, RasterHeader header, const Storage& storage);

/// Writes float32 metres, with NaN as nodata.
WriterPointer openTiffWriter(OutputFile& file, const OutputHeader& header);

}  // namespace heightstack
