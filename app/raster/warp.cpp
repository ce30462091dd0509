#include "app/raster/warp.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "app/raster/source_window.hpp"
#include "app/raster/strong_shrink.hpp"
#include "app/raster/warp_grid.hpp"
#include "app/raster/warp_sampling.hpp"
#include "app/raster/warping_reader.hpp"

namespace heightstack {
namespace {

constexpr int blockSide = WarpGrid::blockSide;

class WarpReader final : public WarpingReader {
 public:
  using WarpingReader::WarpingReader;

 private:
  /// Works out, for each row of blocks, the source's cells that it or a later one needs.
  void plan() override {
    needs_.resize(divideUp(header_.size.height, blockSide));
    for (const WarpGrid::Block& block : warpGrid_->blocks()) {
      Rect& need = needs_[block.cells.top / blockSide];
      need = need.joinedWith(block.sourceCells);
    }
    int mostRows = 0;
    Rect all;
    for (std::size_t i = needs_.size(); i-- > 0;) {
      Rect& need = needs_[i];
      if (need.empty()) continue;
      all = all.joinedWith(need);
      need.top = all.top;
      mostRows = std::max(mostRows, need.size().height);
    }
    if (!all.empty()) window_ = std::make_unique<SourceWindow>(*source_, ReadScope{all, scope_.spillPool}, mostRows);
  }

  void fillBlocksAt(int top, int firstRow, Planes planes) override {
    if (const Rect need = needs_[top / blockSide]; !need.empty()) window_->slide(need.top, need.bottom);
    const std::span blocks = warpGrid_->blocksAt(top);
    tbb::parallel_for(std::size_t{0}, blocks.size(),
                      [&](std::size_t i) { fill(blocks[i], partOf(planes, blocks[i].cells.moved(0, -firstRow))); });
  }

  void fill(const WarpGrid::Block& block, Planes target) const {
    std::array<float, blockSide> x{};
    std::array<float, blockSide> y{};
    const Places places{x.data(), y.data(), block.cells.size().width};
    if (block.sourceCells.empty()) return fillWithVoids(target);
    const std::vector<Piece> source = window_->around(block.sourceCells);
    const Filter filter = filterOf(block);
    const bool sharesOut = rule_ == VoidRule::coverage && filter == Filter::average;
    std::array<std::array<float, blockSide>, 2> values{};
    std::array<float, blockSide> shares{};
    for (int row = 0; row < block.cells.size().height; ++row) {
      warpGrid_->locate(block, block.cells.top + row, x.data(), y.data());
      if (source.size() < target.size()) values[1].fill(static_cast<float>(header_.white));
      for (std::size_t plane = 0; plane < source.size(); ++plane) {
        const Rows samples = source[plane].part(block.sourceCells);
        if (sharesOut) averageWithShares(samples, places, block.span, values[plane].data(), shares.data());
        if (!sharesOut) resampleAt(samples, places, filter, block.span, values[plane].data());
      }
      for (int i = 0; sharesOut && i < places.count; ++i) {
        const CoveredValue cell = withShare(values[0][i], values[1][i], shares[i]);
        values[0][i] = cell.value;
        values[1][i] = cell.alpha;
      }
      for (std::size_t plane = 0; plane < target.size(); ++plane)
        std::copy_n(values[plane].begin(), places.count, target[plane].row<float>(row));
    }
  }

  std::vector<Rect> needs_;
  std::unique_ptr<SourceWindow> window_;
};

}  // namespace

std::size_t bytesForWarping(const RasterHeader& source, Size size) {
  constexpr std::size_t nodesOfABlock = 4 * sizeof(Point) + sizeof(WarpGrid::Block);
  return size.cells() / (blockSide * blockSide) * nodesOfABlock + bandRowsOf(source) * source.rowBytes() +
         blockSide * sizeof(float) * size.width * source.planeCount();
}

Mapping stepping(Point step) {
  return [step](std::span<Point> points) {
    for (Point& point : points) point = {(point.x - 0.5) * step.x + 0.5, (point.y - 0.5) * step.y + 0.5};
  };
}

RasterHeader warpedHeader(RasterHeader source, Size size, VoidRule rule) {
  source.size = size;
  source.blockRows = blockSide;
  source.hasAlpha = source.hasAlpha || rule == VoidRule::coverage;
  source.holdFloats();
  return source;
}

ReaderPointer warped(ReaderPointer source, Size size, Mapping mapping, std::optional<Filter> filter, VoidRule rule) {
  if (shrinksStrongly(size, mapping)) return stronglyShrunk(std::move(source), size, std::move(mapping), filter, rule);
  return std::make_unique<WarpReader>(std::move(source), size, std::move(mapping), filter, rule);
}

}  // namespace heightstack
