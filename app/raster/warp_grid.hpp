// Finds where a warp's target cells fall on its source. Exact transformations are slow, so they are made at a grid of
// nodes that is anchored to the target, and interpolated wherever that is accurate enough.
#pragma once

#include <vector>

#include "app/raster/warp.hpp"

namespace heightstack {

class WarpGrid {
 public:
  static constexpr int blockSide = 64;

  /// The grid holds the blocks of the target that meet `cells`.
  WarpGrid(Size target, Size source, Mapping mapping, Rect cells);

  struct Block {
    Rect cells;        ///< The block's cells in the target.
    Rect sourceCells;  ///< The source cells that the block may read. The rectangle may be empty.
    Point span;        ///< Source cells across one target cell, along each of the source's axes.
    bool smooth;       ///< Interpolating the nodes is accurate to a hundredth of a cell.
  };

  /// Returns the blocks that hold one row of cells.
  std::span<const Block> blocksAt(int row) const {
    const std::size_t across = held_.size().width;
    return row / blockSide < held_.top || row / blockSide >= held_.bottom
               ? std::span<const Block>()
               : std::span(blocks_).subspan((row / blockSide - held_.top) * across, across);
  }
  const std::vector<Block>& blocks() const { return blocks_; }

  /// Writes the source position of each sample in one row of a block, relative to the first sample of its source
  /// bounds. A sample with no position gets negative coordinates.
  void locate(const Block& block, int row, float* x, float* y) const;

 private:
  static constexpr int step = blockSide / 2;

  Point node(int column, int row) const {
    return nodes_[(row - 2 * held_.top) * (std::size_t{2} * held_.size().width + 1) + column - 2 * held_.left];
  }
  /// `probe` is the exact place of the middle of the block's first four nodes.
  Block makeBlock(int column, int row, Point probe) const;
  std::vector<Point> exactPositionsOf(Rect cells) const;

  Size target_;
  Size source_;
  Mapping mapping_;
  Rect held_;  ///< The part of the target that the grid holds, counted in blocks.
  std::vector<Point> nodes_;
  std::vector<Block> blocks_;
};

}  // namespace heightstack
