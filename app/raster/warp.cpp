#include "app/raster/warp.hpp"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <climits>
#include <cstring>
#include <optional>
#include <utility>

#include "app/raster/block_reader.hpp"
#include "app/raster/warp_lattice.hpp"
#include "app/raster/warp_sampling.hpp"

namespace heightstack {
namespace {

constexpr int blockSide = WarpLattice::blockSide;

/// Some rows of a raster as floats, in a border of voids. It slides south only, as readers do.
class SourceWindow {
 public:
  SourceWindow(RasterReader& source, int left, int right, int mostRows) : source_(&source), left_(left), right_(right) {
    const Size size{right - left + 2 * samplingBorder, mostRows + 2 * samplingBorder + bandRowsOf(source.header())};
    const std::size_t bytes = size.cells() * sizeof(float) * source.header().planeCount();
    if (size.cells() > INT_MAX || (bytes > 64 << 20 && bytes > cpuBackend().freeBytes())) {
      throw OutOfMemory(
          fmt::format("warping needs {} of a layer in memory at once; try a finer --cell-size or smaller --bounds",
                      describeBytes(bytes)));
    }
    for (int i = 0; i < source.header().planeCount(); ++i) planes_.emplace_back(size, SampleType::f32);
    buffer_ = PlaneBuffer(source.header(), bandRowsOf(source.header()));
  }

  /// Makes it hold rows [top, bottom) and their border.
  void slide(int top, int bottom) {
    top -= samplingBorder;
    bottom += samplingBorder;
    if (top >= end_) top_ = end_ = top;
    // Moving the rows that stay is put off until there is no room for more.
    if (bottom + bandRowsOf(source_->header()) - top_ > planes_[0].size().height) {
      for (const Raster& plane : planes_)
        std::memmove(plane.rows().data, plane.rows().row(top - top_), (end_ - top) * plane.rows().pitch);
      top_ = top;
    }
    while (end_ < bottom) extend();
  }

  Rows part(std::size_t plane, Rect rect) const {
    return planes_[plane].rows().part(
        {rect.left - left_ + samplingBorder, rect.top - top_, rect.right - left_ + samplingBorder, rect.bottom - top_});
  }

 private:
  void extend() {
    const RasterHeader& header = source_->header();
    const int bandRows = bandRowsOf(header);
    const bool onRaster = end_ >= 0 && end_ < header.size.height;
    const int count = onRaster ? std::min(bandRows - end_ % bandRows, header.size.height - end_) : 1;
    if (onRaster) source_->read(end_, buffer_.band(0, count));
    const std::vector<Rows> band = partOf(buffer_.band(0, count), {left_, 0, right_, count});
    tbb::parallel_for(0, count, [&](int y) {
      const auto rowOf = [&](const Raster& plane) { return plane.rows().row<float>(end_ - top_ + y) + samplingBorder; };
      const int width = right_ - left_;
      for (const Raster& plane : planes_) {
        std::fill_n(rowOf(plane) - samplingBorder, samplingBorder + (onRaster ? 0 : width), voidHeight);
        std::fill_n(rowOf(plane) + width, samplingBorder, voidHeight);
      }
      if (!onRaster) return;
      float* values = rowOf(planes_[0]);
      rowAsFloats(header, band, y, values);
      if (!header.hasAlpha) return;
      const std::span alpha(rowOf(planes_[1]), width);
      copySamples(band[1].band(y, 1), rowOver(alpha));
      for (int x = 0; x < width; ++x) alpha[x] = std::isnan(values[x]) ? voidHeight : alpha[x];
    });
    end_ += count;
  }

  RasterReader* source_;
  int left_;
  int right_;
  int top_ = 0;
  int end_ = -samplingBorder;
  std::vector<Raster> planes_;
  PlaneBuffer buffer_;
};

class WarpReader final : public BlockReader {
 public:
  WarpReader(ReaderPointer source, Size size, Mapping mapping, std::optional<Filter> filter)
      : source_(std::move(source)), lattice_(size, source_->header().size, std::move(mapping)), filter_(filter) {
    header_ = source_->header();
    header_.size = size;
    header_.blockRows = blockSide;
    header_.holdFloats();
    planWindow();
  }

 private:
  /// For each row of blocks, the source rows that it or a later one needs.
  void planWindow() {
    needs_.assign(divideUp(header_.size.height, blockSide), {INT_MAX, INT_MAX, 0, 0});
    Rect all = needs_[0];
    for (const WarpLattice::Block& block : lattice_.blocks()) {
      if (block.reach.empty()) continue;
      for (Rect* need : {&needs_[block.cells.top / blockSide], &all}) {
        *need = {std::min(need->left, block.reach.left), std::min(need->top, block.reach.top),
                 std::max(need->right, block.reach.right), std::max(need->bottom, block.reach.bottom)};
      }
    }
    int mostRows = 0;
    int top = INT_MAX;
    for (std::size_t i = needs_.size(); i-- > 0;) {
      needs_[i].top = top = std::min(top, needs_[i].top);
      if (!needs_[i].empty()) mostRows = std::max(mostRows, needs_[i].size().height);
    }
    // Half as much again, so that rows are seldom moved.
    if (!all.empty())
      window_.emplace(*source_, all.left, all.right, std::min(mostRows + mostRows / 2, all.size().height));
  }

  void readBlocks(int firstRow, Planes planes) override {
    for (int top = firstRow; top < firstRow + planes[0].size.height; top += blockSide) {
      const Rect need = needs_[top / blockSide];
      if (window_ && !need.empty()) window_->slide(need.top, need.bottom);
      tbb::parallel_for(0, lattice_.blocksAcross(), [&](int column) {
        const WarpLattice::Block& block = lattice_.block(column, top / blockSide);
        fill(block,
             partOf(planes, {block.cells.left, top - firstRow, block.cells.right, block.cells.bottom - firstRow}));
      });
    }
  }

  void fill(const WarpLattice::Block& block, Planes target) const {
    std::array<float, blockSide> x{};
    std::array<float, blockSide> y{};
    std::array<float, blockSide> values{};
    const Places places{x.data(), y.data(), block.cells.size().width};
    const bool reaches = window_ && !block.reach.empty();
    const Filter filter = filter_.value_or(filterFor(std::max(block.span.x, block.span.y)));
    values.fill(voidHeight);
    for (int row = 0; row < block.cells.size().height; ++row) {
      if (reaches) lattice_.locate(block, block.cells.top + row, x.data(), y.data());
      for (std::size_t plane = 0; plane < target.size(); ++plane) {
        if (reaches) resampleAt(window_->part(plane, block.reach), places, filter, block.span, values.data());
        std::copy_n(values.begin(), places.count, target[plane].row<float>(row));
      }
    }
  }

  ReaderPointer source_;
  WarpLattice lattice_;
  std::optional<Filter> filter_;
  std::vector<Rect> needs_;
  std::optional<SourceWindow> window_;
};

}  // namespace

Mapping stepping(Point step) {
  return [step](std::span<Point> points) {
    for (Point& point : points) point = {(point.x - 0.5) * step.x + 0.5, (point.y - 0.5) * step.y + 0.5};
  };
}

ReaderPointer warped(ReaderPointer source, Size size, Mapping mapping, std::optional<Filter> filter) {
  return std::make_unique<WarpReader>(std::move(source), size, std::move(mapping), filter);
}

}  // namespace heightstack
