// Reads rasters with aligned cells as one. It joins sets of tiles, and crops or pads a single raster.
#pragma once

#include <functional>
#include <vector>

#include "app/raster/reader.hpp"

namespace heightstack {

struct MosaicPiece {
  Rect place;  ///< The place may extend outside the mosaic.
  /// Opens the piece when its rows are first needed, on any thread. Its samples must mean what the mosaic's do.
  std::function<ReaderPointer()> open;
};

/// Sets the header's block rows, open files and working bytes, for pieces whose readers each take `bytesOfAPiece`.
void describeAsMosaic(RasterHeader& header, std::span<const Rect> places, std::size_t bytesOfAPiece);

/// Where pieces overlap, the first with a height gives it. A header of integers needs a void code if there are gaps.
ReaderPointer mosaicOf(RasterHeader header, std::vector<MosaicPiece> pieces);

/// Reads a raster as floats, with each sample multiplied by `scale` and `offset` added.
ReaderPointer rescaled(ReaderPointer source, double scale, double offset, double white);
/// Reads a raster as floats, with NaN at its voids.
ReaderPointer asFloats(ReaderPointer source);

}  // namespace heightstack
