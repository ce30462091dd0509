#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include "app/raster/block_reader.hpp"
#include "app/raster/warp.hpp"
#include "app/raster/warp_grid.hpp"
#include "app/raster/warp_sampling.hpp"

namespace heightstack {

/// The base of the readers that `warped` returns, which fill the blocks of a WarpGrid.
class WarpingReader : public BlockReader {
 public:
  WarpingReader(ReaderPointer source, Size size, Mapping mapping, std::optional<Filter> filter, VoidRule rule)
      : source_(std::move(source)), rule_(rule), mapping_(std::move(mapping)), filter_(filter) {
    header_ = warpedHeader(source_->header(), size, rule);
  }

 protected:
  /// Prepares the source. It is called once, when `warpGrid_` has been made for the cells in scope.
  virtual void plan() = 0;
  /// Fills the row of blocks at `top`, into planes that start at `firstRow`.
  virtual void fillBlocksAt(int top, int firstRow, Planes planes) = 0;

  Filter filterOf(const WarpGrid::Block& block) const {
    return filter_.value_or(filterFor(std::max(block.span.x, block.span.y)));
  }

  ReaderPointer source_;
  VoidRule rule_;
  std::unique_ptr<WarpGrid> warpGrid_;

 private:
  void readBlocks(int firstRow, Planes planes) final {
    if (!warpGrid_) {
      warpGrid_ = std::make_unique<WarpGrid>(header_.size, source_->header().size, mapping_,
                                             scope_.cells.within(Rect::of(header_.size)));
      plan();
    }
    for (int top = firstRow; top < firstRow + planes[0].size.height; top += WarpGrid::blockSide)
      fillBlocksAt(top, firstRow, planes);
  }

  Mapping mapping_;
  std::optional<Filter> filter_;
};

}  // namespace heightstack
