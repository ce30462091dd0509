#pragma once

#include <functional>
#include <vector>

#include "kernels/scratch_heights.hpp"

namespace heightstack {

/// The heights beneath one layer, worked out tile by tile as they are needed.
class HeightCache {
 public:
  /// Writes the heights after `level` layers into some cells of a field. Unless `start` is zero, the field already
  /// holds the heights after `start` layers.
  using Build = std::function<void(int start, int level, Rect cells, Field<float> heights)>;

  HeightCache(Backend& backend, const Grid& grid);

  /// Call this when the layers have changed from this layer up.
  void dropAbove(int layer);

  /// Returns the heights after the lowest `level` layers, which are valid over `rect`.
  Field<float> beneath(int level, Rect rect, const Build& build);
  /// Returns some cells that are not cached at that level, or an empty rectangle if all are.
  Rect nextMissing(int level) const;

 private:
  static constexpr int tileSide = 128;

  int& levelAt(int column, int row) { return levels_[static_cast<std::size_t>(row) * tiles_.width + column]; }
  Rect cellsOf(Rect tiles) const;
  void fill(int level, Rect tiles, const Build& build);

  Backend* backend_;
  Size size_;
  Size tiles_;
  std::vector<int> levels_;  ///< The number of layers applied to each tile.
  ScratchHeights memory_;
  Field<float> heights_;
};

}  // namespace heightstack
