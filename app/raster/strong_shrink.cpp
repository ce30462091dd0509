#include "app/raster/strong_shrink.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "app/raster/spillable_raster.hpp"
#include "app/raster/warp_grid.hpp"
#include "app/raster/warp_sampling.hpp"
#include "app/raster/warping_reader.hpp"

namespace heightstack {
namespace {

/// One axis of a cell's box, cut to the source. Sample n covers from n to n + 1.
struct BoxAxis {
  BoxAxis(double middle, double span, int side)
      : start(std::clamp<double>(middle - std::max(span, 1.0) / 2, 0, side)),
        end(std::clamp<double>(middle + std::max(span, 1.0) / 2, 0, side)),
        lengthOnSource(middle >= 0 && middle <= side ? end - start : HUGE_VAL),
        length(span < 1 ? lengthOnSource : span) {}

  int first() const { return static_cast<int>(start); }
  int past() const { return static_cast<int>(std::ceil(end)); }
  double shareOf(int sample) const { return std::min(end, sample + 1.0) - std::max<double>(start, sample); }

  double start;
  double end;
  double lengthOnSource;  ///< This is infinite if the box's centre is off the source.
  double length;
};

struct Sum {
  double values = 0;
  double weight = 0;

  void add(float value, double share) {
    values += std::isnan(value) ? 0 : share * value;
    weight += std::isnan(value) ? 0 : share;
  }
};

/// `row` points at the sample of the box's first column.
Sum sumAlong(const float* row, const BoxAxis& across) {
  const int count = across.past() - across.first();
  Sum sum;
  sum.add(row[0], across.shareOf(across.first()));
  if (count > 1) sum.add(row[count - 1], across.shareOf(across.past() - 1));
  // Independent lanes let the compiler use vectors without reordering any sum.
  constexpr int lanes = 8;
  std::array<double, lanes> values{};
  std::array<int, lanes> heights{};
  int x = 1;
  for (; x + lanes < count; x += lanes) {
    for (int i = 0; i < lanes; ++i) {
      values[i] += std::isnan(row[x + i]) ? 0.0f : row[x + i];
      heights[i] += std::isnan(row[x + i]) ? 0 : 1;
    }
  }
  for (; x + 1 < count; ++x) sum.add(row[x], 1);
  for (int i = 0; i < lanes; ++i) sum = {sum.values + values[i], sum.weight + heights[i]};
  return sum;
}

/// Accumulates the source samples that the cells of one block need.
class BlockGatherer {
 public:
  BlockGatherer(const WarpGrid& warpGrid, const WarpGrid::Block& block, Filter filter, std::size_t planes)
      : block_(block), filter_(filter), planes_(planes), x_(side * side), y_(side * side) {
    for (int row = 0; row < block.cells.size().height; ++row)
      warpGrid.locate(block, block.cells.top + row, &x_[row * side], &y_[row * side]);
    if (filter == Filter::average) sums_.resize(x_.size() * planes);
    if (filter != Filter::average) taps_.assign(x_.size() * planes * tapSide * tapSide, voidHeight);
  }

  /// Takes one plane of a band of the source. Bands come from north to south.
  void add(const Piece& band, std::size_t plane) {
    const Rect rows = band.cells.within(block_.sourceCells).countedIn(block_.sourceCells);
    const auto at = [&](int x, int y) {
      return band.floats().at(x + block_.sourceCells.left, y + block_.sourceCells.top);
    };
    tbb::parallel_for(0, block_.cells.size().height, [&](int row) {
      for (int cell = row * side; cell < row * side + block_.cells.size().width; ++cell) {
        if (filter_ != Filter::average) {
          const Rect all = tapsOf(cell);
          const Rect held = all.within(rows);
          for (int y = held.top; y < held.bottom && !held.empty(); ++y)
            std::copy(at(held.left, y), at(held.right, y),
                      tapsFor(cell, plane) + (y - all.top) * tapSide + held.left - all.left);
          continue;
        }
        const auto [across, down] = boxOf(cell);
        Sum& sum = sums_[cell * planes_ + plane];
        for (int y = std::max(down.first(), rows.top);
             y < std::min(down.past(), rows.bottom) && across.end > across.start; ++y) {
          const Sum line = sumAlong(at(across.first(), y), across);
          sum = {sum.values + down.shareOf(y) * line.values, sum.weight + down.shareOf(y) * line.weight};
        }
      }
    });
  }

  void write(Planes target, float white, VoidRule rule) {
    for (int row = 0; row < target[0].size.height; ++row) {
      for (int column = 0; column < target[0].size.width; ++column) {
        const int cell = row * side + column;
        CoveredValue result{valueOf(cell, 0), planes_ > 1 ? valueOf(cell, 1) : white};
        if (filter_ == Filter::average) result = withShare(result.value, result.alpha, shareOf(cell, rule));
        target[0].row<float>(row)[column] = result.value;
        if (target.size() > 1) target[1].row<float>(row)[column] = result.alpha;
      }
    }
  }

 private:
  static constexpr int side = WarpGrid::blockSide;
  static constexpr int tapSide = 4;

  std::pair<BoxAxis, BoxAxis> boxOf(int cell) const {
    const Size bounds = block_.sourceCells.size();
    return {{x_[cell] + 0.5, block_.span.x, bounds.width}, {y_[cell] + 0.5, block_.span.y, bounds.height}};
  }

  /// Returns the samples that any filter but an average reads.
  Rect tapsOf(int cell) const {
    const int left = static_cast<int>(std::floor(x_[cell])) - 1;
    const int top = static_cast<int>(std::floor(y_[cell])) - 1;
    return {left, top, left + tapSide, top + tapSide};
  }
  float* tapsFor(int cell, std::size_t plane) { return &taps_[(cell * planes_ + plane) * tapSide * tapSide]; }

  double shareOf(int cell, VoidRule rule) const {
    const auto [across, down] = boxOf(cell);
    const double weight = sums_[cell * planes_].weight;
    if (rule == VoidRule::coverage) return weight / (across.length * down.length);
    return weight >= leastShareOfHeights * across.lengthOnSource * down.lengthOnSource ? 1 : 0;
  }

  float valueOf(int cell, std::size_t plane) {
    if (filter_ == Filter::average)
      return static_cast<float>(sums_[cell * planes_ + plane].values / sums_[cell * planes_ + plane].weight);
    constexpr int bordered = tapSide + 2 * samplingBorder;
    std::array<float, bordered * bordered> patch{};
    patch.fill(voidHeight);
    const Rows all{
        reinterpret_cast<std::byte*>(patch.data()), {bordered, bordered}, SampleType::f32, bordered * sizeof(float)};
    const Rows taps = all.part(Rect::of(all.size).grown(-samplingBorder));
    for (int y = 0; y < tapSide; ++y) std::copy_n(tapsFor(cell, plane) + y * tapSide, tapSide, taps.row<float>(y));
    const std::array<float, 16> x{x_[cell] - static_cast<float>(tapsOf(cell).left)};
    const std::array<float, 16> y{y_[cell] - static_cast<float>(tapsOf(cell).top)};
    std::array<float, 16> values{};
    resampleAt(taps, {x.data(), y.data(), 1}, filter_, block_.span, values.data());
    return values[0];
  }

  WarpGrid::Block block_;
  Filter filter_;
  std::size_t planes_;
  std::vector<float> x_, y_;
  std::vector<Sum> sums_;
  std::vector<float> taps_;
};

class StrongShrinkReader final : public WarpingReader {
 public:
  using WarpingReader::WarpingReader;

 private:
  void plan() override {
    gatherers_.resize(warpGrid_->blocks().size());
    for (const WarpGrid::Block& block : warpGrid_->blocks()) {
      if (block.sourceCells.empty()) continue;
      unread_ = unread_.joinedWith(block.sourceCells);
      waiting_.push_back(&block);
    }
    if (!unread_.empty()) source_->prepare({unread_, scope_.spillPool});
  }

  std::unique_ptr<BlockGatherer>& gathererOf(const WarpGrid::Block& block) {
    std::unique_ptr<BlockGatherer>& gatherer = gatherers_[&block - warpGrid_->blocks().data()];
    if (!gatherer)
      gatherer = std::make_unique<BlockGatherer>(*warpGrid_, block, filterOf(block), source_->header().planeCount());
    return gatherer;
  }

  void readSourceBand() {
    const RasterHeader& from = source_->header();
    const Rect band =
        unread_.withRows(unread_.top, std::min(roundUp(unread_.top + 1, bandRowsOf(from)), unread_.bottom));
    const std::vector<Rows> whole = buffer_.bufferFor(from, band.size().height);
    source_->read(band.top, whole);
    unread_.top = band.bottom;
    const std::vector<Rows> stored = partOf(whole, band.moved(0, -band.top));
    forEachBand(band, 4 * rowsPerBand(band.size().width * sizeof(float)), [&](Rect cells) {
      std::vector<Piece> planes(stored.size());
      for (Piece& plane : planes) plane = Piece::fresh(cells, SampleType::f32);
      tbb::parallel_for(cells.top, cells.bottom, [&](int y) {
        rowAsFloats(from, stored, y - band.top, planes[0].floats().at(cells.left, y),
                    planes.back().floats().at(cells.left, y));
      });
      for (const WarpGrid::Block* block : waiting_) {
        for (std::size_t i = 0; i < planes.size() && block->sourceCells.meets(cells); ++i)
          gathererOf(*block)->add(planes[i], i);
      }
    });
    std::erase_if(waiting_, [&](const WarpGrid::Block* block) { return block->sourceCells.bottom <= band.bottom; });
  }

  void fillBlocksAt(int top, int firstRow, Planes planes) override {
    for (const WarpGrid::Block& block : warpGrid_->blocksAt(top)) {
      while (!block.sourceCells.empty() && unread_.top < block.sourceCells.bottom) readSourceBand();
      const std::vector<Rows> target = partOf(planes, block.cells.moved(0, -firstRow));
      if (block.sourceCells.empty()) fillWithVoids(target);
      if (!block.sourceCells.empty())
        std::exchange(gathererOf(block), nullptr)->write(target, static_cast<float>(header_.white), rule_);
    }
  }

  /// Each block has a gatherer from its first source row until it is written.
  std::vector<std::unique_ptr<BlockGatherer>> gatherers_;
  std::vector<const WarpGrid::Block*> waiting_;  ///< The blocks that have rows still to come.
  Rect unread_;
  PlaneBuffer buffer_;
};

}  // namespace

bool shrinksStrongly(Size target, const Mapping& mapping) {
  constexpr double leastSpan = 16;
  // The probe avoids the exact centre, where a pole or the antimeridian often lies.
  const Point at{0.37 * target.width, 0.41 * target.height};
  std::array points{at, Point{at.x + 0.01, at.y}, Point{at.x, at.y + 0.01}};
  mapping(points);
  const auto spanTo = [&](Point other) { return 100 * std::hypot(other.x - points[0].x, other.y - points[0].y); };
  return spanTo(points[1]) * spanTo(points[2]) > leastSpan * leastSpan;
}

ReaderPointer stronglyShrunk(ReaderPointer source, Size size, Mapping mapping, std::optional<Filter> filter,
                             VoidRule rule) {
  return std::make_unique<StrongShrinkReader>(std::move(source), size, std::move(mapping), filter, rule);
}

}  // namespace heightstack
