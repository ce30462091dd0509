#pragma once

#include <vector>

#include "app/raster/reader.hpp"
#include "app/raster/spillable_raster.hpp"

namespace heightstack {

/// The rows of a raster that a warp is working on, as floats in a border of voids. It slides south only, as readers do.
/// Where they take too much room, as under a steep turn, it sets the raster aside and fetches pieces of that.
class SourceWindow {
 public:
  /// It prepares the source, which must outlive it.
  SourceWindow(RasterReader& source, const ReadScope& scope, int mostRows);

  /// Makes it hold rows [top, bottom).
  void slide(int top, int bottom);
  /// For each plane, some of those cells with their border. Any thread may ask.
  std::vector<Piece> around(Rect cells) const;

 private:
  void extend();

  RasterReader* source_;
  Rect cells_;
  SpillPool::Claim claim_;
  std::vector<Piece> planes_;
  int end_;  ///< Of the rows that they hold.
  PlaneBuffer buffer_;
  std::vector<SpillableRaster> spilled_;
};

}  // namespace heightstack
