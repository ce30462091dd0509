// Where a warp's target cells fall on its source. Exact transformations are slow, so they are made at a lattice of
// points that is anchored to the target, and interpolated wherever that is as good.
#pragma once

#include <vector>

#include "app/raster/warp.hpp"

namespace heightstack {

class WarpLattice {
 public:
  static constexpr int blockSide = 64;

  WarpLattice(Size target, Size source, Mapping mapping);

  struct Block {
    Rect cells;   ///< Of the target.
    Rect reach;   ///< The source's cells that it may read, or an empty rectangle.
    Point span;   ///< Source cells across one target cell, along each of the source's axes.
    bool smooth;  ///< Interpolating the lattice is good to a hundredth of a cell.
  };

  int blocksAcross() const { return across_; }
  const Block& block(int column, int row) const { return blocks_[static_cast<std::size_t>(row) * across_ + column]; }
  const std::vector<Block>& blocks() const { return blocks_; }

  /// Where each sample of one row of a block lies, counted from the first sample of its reach. Off it, that is
  /// negative.
  void locate(const Block& block, int row, float* x, float* y) const;

 private:
  static constexpr int step = blockSide / 2;

  Point node(int column, int row) const { return nodes_[static_cast<std::size_t>(row) * (2 * across_ + 1) + column]; }
  /// `probe` is the exact place of the middle of the block's first four nodes.
  Block examine(int column, int row, Point probe) const;
  std::vector<Point> exactly(Rect cells) const;

  Size target_;
  Size source_;
  Mapping mapping_;
  int across_;
  std::vector<Point> nodes_;
  std::vector<Block> blocks_;
};

}  // namespace heightstack
