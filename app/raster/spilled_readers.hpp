// Copies readers into spillable rasters, and reads those as readers.
#pragma once

#include <vector>

#include "app/raster/reader.hpp"
#include "app/raster/spillable_raster.hpp"

namespace heightstack {

/// Prepares the reader, and copies the cells in scope into one raster for each plane.
std::vector<SpillableRaster> spillableCopyOf(RasterReader& reader, const ReadScope& scope);

/// Returns a reader that accepts rows in any order. It fills only the cells that the planes hold.
ReaderPointer readerOver(RasterHeader header, std::vector<SpillableRaster> planes);

/// Reverses the order of the rows. The whole source is read at the first call.
ReaderPointer flipped(ReaderPointer source);

}  // namespace heightstack
