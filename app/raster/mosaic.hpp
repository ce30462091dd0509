// Rasters on one lattice, read as one. It serves tile sets, and crops or pads a single raster.
#pragma once

#include <functional>
#include <vector>

#include "app/raster/reader.hpp"

namespace heightstack {

struct MosaicPiece {
  Rect place;  ///< It may reach outside the mosaic.
  /// Called when the piece's rows are first needed, on any thread. Its samples must mean what the mosaic's do.
  std::function<ReaderPointer()> open;
};

/// Sets what a header says of reading, for pieces at these places whose readers each take so much memory.
void describeAsMosaic(RasterHeader& header, std::span<const Rect> places, std::size_t bytesOfAPiece);

/// Where pieces overlap, the first with a height gives it. A header of integers needs a void code if there are gaps.
ReaderPointer mosaicOf(RasterHeader header, std::vector<MosaicPiece> pieces);

/// The same raster as floats, each sample times `scale` plus `offset`.
ReaderPointer rescaled(ReaderPointer source, double scale, double offset, double white);
/// The same numbers as floats, with NaN at voids.
ReaderPointer asFloats(ReaderPointer source);

}  // namespace heightstack
