// TIFF and GeoTIFF.
#pragma once

#include "app/io/formats.hpp"

namespace heightstack {

bool isTiff(std::string_view head);
ReaderPointer openTiff(Source source);

/// Writes float32 metres, with NaN as nodata.
WriterPointer openTiffWriter(OutputFile& file, const OutputHeader& header);

}  // namespace heightstack
