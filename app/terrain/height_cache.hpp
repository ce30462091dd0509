#pragma once

#include <functional>
#include <vector>

#include "kernels/scratch_heights.hpp"

namespace heightstack {

/// The heights beneath one layer, worked out tile by tile as they are needed.
class HeightCache {
 public:
  /// Writes the heights after `level` layers into some cells of a field. Unless `start` is zero, it holds those after
  /// so many.
  using Build = std::function<void(int start, int level, Rect cells, Field<float> heights)>;

  HeightCache(Backend& backend, const Grid& grid);

  /// Call this when the layers have changed from this layer up.
  void dropAbove(int layer);

  /// The heights after the lowest `level` layers. They are good over `rect`.
  Field<float> beneath(int level, Rect rect, const Build& build);
  /// Some cells that it does not hold at that level, or none if it holds them all.
  Rect nextMissing(int level) const;

 private:
  static constexpr int tileSide = 128;

  int& levelAt(int column, int row) { return levels_[static_cast<std::size_t>(row) * tiles_.width + column]; }
  Rect cellsOf(Rect tiles) const;
  void fill(int level, Rect tiles, const Build& build);

  Backend* backend_;
  Size size_;
  Size tiles_;
  std::vector<int> levels_;  ///< How many layers each tile has had.
  ScratchHeights memory_;
  Field<float> heights_;
};

}  // namespace heightstack
