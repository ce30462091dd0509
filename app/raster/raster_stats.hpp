// Gathers statistics of a raster's samples while they are read.
#pragma once

#include "app/raster/reader.hpp"

namespace heightstack {

struct RasterStats {
  HeightRange samples;  ///< The range is in stored numbers, before any scale or offset.
  bool opaque = true;   ///< The raster has no void, and no alpha below white.
  std::size_t cells = 0;

  void add(const RasterHeader& header, Planes planes);
  /// Returns the header's kind, with RasterKind::floats resolved to image or measured.
  RasterKind kindOf(const RasterHeader& header) const;
  /// Returns whether a picture's samples could be heights on the Earth. Those of 8 bits, or past 9,000 m, are greys.
  bool canBeWholeMetres(const RasterHeader& header) const;
};

/// Passes on the source's rows, and adds them to `stats`.
ReaderPointer withStats(ReaderPointer source, RasterStats& stats);

}  // namespace heightstack
