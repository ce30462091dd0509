// What only a raster's samples can tell, gathered as they pass.
#pragma once

#include "app/raster/reader.hpp"

namespace heightstack {

struct RasterStats {
  HeightRange samples;  ///< In the samples' own numbers.
  bool opaque = true;   ///< It has no void, and no alpha short of white.
  std::size_t cells = 0;

  void add(const RasterHeader& header, Planes planes);
  /// Settles what the header could not: never RasterKind::floats.
  RasterKind kindOf(const RasterHeader& header) const;
  /// Whether a picture's samples could be heights on the Earth. Those of 8 bits, or past 9,000 m, are greys.
  bool canBeWholeMetres(const RasterHeader& header) const;
};

/// Passes on the source's rows, and adds them to `survey`.
ReaderPointer withStats(ReaderPointer source, RasterStats& stats);

}  // namespace heightstack
