#pragma once

#include <functional>
#include <span>
#include <vector>

#include "app/operators/map_pool.hpp"

namespace heightstack {

/// Reads a map at scattered cells, and builds only the parts of it around them.
class CellSampler {
 public:
  /// The cells must outlive this.
  explicit CellSampler(std::span<const Cell> cells);

  Rect bounds() const { return bounds_; }
  /// Reads those of the cells that lie in an area. `mapOf` builds a part of the map, in the pool's back end.
  void read(Rect area, MapPool& pool, const std::function<Map(Rect)>& mapOf);
  /// Returns one value for each cell. Those that were not read are voids.
  std::vector<float> take() { return std::move(values_); }

 private:
  static constexpr int blockSide = 256;

  std::size_t blockOf(Cell cell) const;

  std::span<const Cell> cells_;
  Rect bounds_;
  int blocksAcross_ = 0;
  std::vector<std::size_t> starts_;   ///< For each block, and one more, where its cells start in `order_`.
  std::vector<std::uint32_t> order_;  ///< The indices of the cells, block by block.
  std::vector<float> values_;
};

}  // namespace heightstack
