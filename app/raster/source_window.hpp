#pragma once

#include <vector>

#include "app/raster/reader.hpp"
#include "app/raster/spillable_raster.hpp"
#include "app/raster/warp_sampling.hpp"

namespace heightstack {

/// Holds the source rows that a warp is working on, as floats with a border of voids. It slides only southward, as
/// readers do. If the rows do not fit in the spill pool, as under a steep rotation, it spills the raster and fetches
/// pieces.
class SourceWindow {
 public:
  /// The constructor prepares the source, which must outlive the window.
  SourceWindow(RasterReader& source, const ReadScope& scope, int mostRows);

  /// Makes the window hold rows [top, bottom).
  void slide(int top, int bottom);
  /// Returns a piece of each plane that holds these cells and their border. Any thread may call it.
  std::vector<Piece> around(Rect cells) const;

 private:
  void extend();

  RasterReader* source_;
  Rect cells_;
  SpillPool::Claim claim_;
  std::vector<Piece> planes_;
  int end_ = -samplingBorder;  ///< One past the last row that the planes hold.
  PlaneBuffer buffer_;
  std::vector<SpillableRaster> spilled_;
};

}  // namespace heightstack
