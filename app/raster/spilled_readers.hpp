// From readers to sheets, and back.
#pragma once

#include <vector>

#include "app/raster/reader.hpp"
#include "app/raster/spillable_raster.hpp"

namespace heightstack {

/// One for each plane, of the cells in the scope, for which it prepares the reader.
std::vector<SpillableRaster> spillableCopyOf(RasterReader& reader, const ReadScope& scope);

/// It takes rows in any order, and gives only the cells that the sheets hold.
ReaderPointer readerOver(RasterHeader header, std::vector<SpillableRaster> planes);

/// The rows in reverse order. The source is read at the first call.
ReaderPointer flipped(ReaderPointer source);

}  // namespace heightstack
