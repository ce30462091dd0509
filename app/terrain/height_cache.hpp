#pragma once

#include <vector>

#include "kernels/layer_table.hpp"

namespace heightstack {

/// The heights beneath one layer of a table, worked out tile by tile as they are needed.
class HeightCache {
 public:
  explicit HeightCache(const Grid& grid);

  /// Call this when the table has changed from this layer up.
  void dropAbove(int layer);

  /// The heights after the table's lowest `level` layers. They are good over `rect`.
  Field<const float> beneath(LayerTable& table, int level, Rect rect);
  /// Some cells that it does not hold at that level, or none if it holds them all.
  Rect nextMissing(int level) const;

 private:
  static constexpr int tileSide = 128;

  int& levelAt(int column, int row) { return levels_[static_cast<std::size_t>(row) * tiles_.width + column]; }
  Rect cellsOf(Rect tiles) const;
  void fill(LayerTable& table, int level, Rect tiles);

  Size size_;
  Size tiles_;
  std::vector<int> levels_;  ///< How many layers each tile has had.
  ScratchHeights memory_;
  Field<float> heights_;
};

}  // namespace heightstack
