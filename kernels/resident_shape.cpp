#include "kernels/resident_shape.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>

namespace heightstack {
namespace {

/// Returns the spans of all polygons in order, with none over another.
std::vector<RowSpan> spansOfAll(const ShapeRecipe& shape, const Grid& grid) {
  std::vector<RowSpan> all;
  for (std::size_t i = 0; shape.polygons && i < shape.polygons->size(); ++i) {
    for (RowSpan span : spansOf((*shape.polygons)[i], grid)) {
      span.level = shape.levels.empty() ? 0 : shape.levels[i];
      if (!std::isnan(span.level)) all.push_back(span);
    }
  }
  std::ranges::sort(all, {},
                    [](const RowSpan& span) { return std::tuple(span.row, span.left, span.right, span.level); });
  std::vector<RowSpan> apart;
  for (RowSpan span : all) {
    if (!apart.empty() && apart.back().row == span.row) span.left = std::max(span.left, apart.back().right);
    if (span.left < span.right) apart.push_back(span);
  }
  return apart;
}

/// The edges that an outline fades from. Those where two of its polygons meet or overlap are not among them.
class FeatheredEdges {
 public:
  FeatheredEdges(const ShapeRecipe& outline, std::span<const RowSpan> spans, const Grid& grid)
      : spans_(spans),
        grid_(grid),
        cell_(std::max(grid.cellWidth, grid.cellHeight)),
        bank_{0, static_cast<float>(outline.feather / 2)},
        hasSeveral_(outline.polygons->size() > 1) {
    for (const Polygon& polygon : *outline.polygons) {
      for (const Ring& ring : polygon) {
        for (std::size_t i = 0; i < ring.size(); ++i) add(ring[i], ring[(i + 1) % ring.size()]);
      }
    }
  }

  std::span<const BedSegment> segments() const { return segments_; }

 private:
  /// Past the grid's edge, the outline is taken to go on as it is there.
  bool isInside(Point ground) const { return spansHold(spans_, grid_.cellNearest(ground)); }

  void add(Point from, Point to) {
    const auto shares = sharesWithin(grid_.ground().grown(bank_.reach()), from, to);
    const Point way = to - from;
    if (!shares || way.length() == 0) return;
    const auto [first, last] = *shares;
    const Point aside = Point{-way.y, way.x} * (cell_ / way.length());
    const int count = static_cast<int>(std::clamp(std::ceil((last - first) * way.length() / (4 * cell_)), 1.0, 1e6));
    const double longest = std::max<double>(16 * cell_, bank_.reach());
    bool continues = false;
    for (int n = 0; n < count; ++n) {
      const Point start = from + way * std::lerp(first, last, 1.0 * n / count);
      const Point end = from + way * std::lerp(first, last, (n + 1.0) / count);
      const Point middle = (start + end) * 0.5;
      const bool isKept = !hasSeveral_ || !isInside(middle + aside) || !isInside(middle - aside);
      if (isKept && (!continues || (end - segments_.back().from).length() > longest))
        segments_.push_back({.from = start, .bank = bank_});
      if (isKept) segments_.back().to = end;
      continues = isKept;
    }
  }

  std::span<const RowSpan> spans_;
  Grid grid_;
  double cell_;
  Bank bank_;
  bool hasSeveral_;
  std::vector<BedSegment> segments_;
};

ShapeSegment descriptorOf(const BedSegment& segment, const Grid& grid) {
  const auto single = [](double value) { return static_cast<float>(value); };
  const Point cell = grid.cellAt(segment.from);
  const Point whole{single(std::round(cell.x)), single(std::round(cell.y))};
  const Point way = segment.to - segment.from;
  const double length = way.length();
  const Point along = length > 0 ? way * (1 / length) : Point{1, 0};
  return {.column = single(whole.x),
          .row = single(whole.y),
          .x = single((cell.x - whole.x) * grid.cellWidth),
          .y = single((cell.y - whole.y) * grid.cellHeight),
          .east = single(along.x),
          .south = single(-along.y),
          .length = single(length),
          .height = segment.fromHeight,
          .grade = length > 0 ? single((static_cast<double>(segment.toHeight) - segment.fromHeight) / length) : 0,
          .halfWidth = segment.halfWidth,
          .slope = segment.bank.slope,
          .straight = segment.bank.straight};
}

/// Calls `use` with the index of each bin that a segment may reach.
template <class Use>
void forEachBin(const ShapeTable& table, const BedSegment& segment, const Grid& grid, const Use& use) {
  const Rect cells = grid.cellsAround(segment.bounds()).countedIn(table.cells);
  if (cells.empty()) return;
  const int side = 1 << table.binShift;
  const Point half{(side + spareBinColumns - 1) / 2.0, (side - 1) / 2.0};
  const double reach =
      1.001 * segment.reach() + Point{(half.x + 1) * grid.cellWidth, (half.y + 1) * grid.cellHeight}.length();
  const Point way = segment.to - segment.from;
  for (int y = cells.top >> table.binShift; y * side < cells.bottom; ++y) {
    for (int x = std::max(cells.left - spareBinColumns, 0) >> table.binShift; x * side < cells.right; ++x) {
      const Point middle = grid.groundAt({table.cells.left + x * side + half.x, table.cells.top + y * side + half.y});
      const Point gap = segment.from + way * nearestShare(segment.from, segment.to, middle) - middle;
      if (gap.dot(gap) <= reach * reach) use(static_cast<std::size_t>(y) * table.binsAcross + x);
    }
  }
}

/// Sets the table's bins. Smaller ones spare each cell more segments, and list each segment more often.
void chooseBins(ShapeTable& table, std::span<const BedSegment> segments, const Grid& grid) {
  constexpr std::size_t mostBins = 4 << 20;
  Box bounds;
  double squares = 0;
  for (const BedSegment& segment : segments) {
    bounds = bounds.joinedWith(segment.bounds());
    squares += segment.reach() * segment.reach();
  }
  table.cells = grid.cellsAround(bounds);
  table.cells.left -= spareBinColumns;
  const double reach = std::sqrt(squares / static_cast<double>(segments.size()) / grid.cellWidth / grid.cellHeight);
  const auto binsAt = [&](int shift) {
    return Size{divideUp(table.cells.size().width, 1 << shift), divideUp(table.cells.size().height, 1 << shift)};
  };
  table.binShift = 4;
  while (table.binShift < 20 && ((3 << table.binShift) < reach || binsAt(table.binShift).cells() > mostBins))
    ++table.binShift;
  table.binsAcross = binsAt(table.binShift).width;
}

}  // namespace

ResidentShape::ResidentShape(Shared<ShapeRecipe> recipe, const Grid& grid, Backend& backend)
    : recipe_(std::move(recipe)),
      table_{.effect = recipe_->effect,
             .cellWidth = static_cast<float>(grid.cellWidth),
             .cellHeight = static_cast<float>(grid.cellHeight),
             .perFeather = recipe_->feather > 0 ? static_cast<float>(std::min(1 / recipe_->feather, 1e20)) : 0} {
  const std::vector<RowSpan> spans = spansOfAll(*recipe_, grid);
  if (recipe_->feather > 0 && !spans.empty()) {
    addSegments(FeatheredEdges(*recipe_, spans, grid).segments(), grid, backend);
  } else {
    addSegments(recipe_->segments, grid, backend);
  }
  if (spans.empty()) return;
  table_.spanTop = spans.front().row;
  table_.spanBottom = spans.back().row + 1;
  std::vector<std::uint32_t> starts(table_.spanBottom - table_.spanTop + 1);
  for (const RowSpan& span : spans) ++starts[span.row - table_.spanTop + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  table_.spans = (spans_ = Buffer<RowSpan>::uploaded(backend, spans)).data();
  table_.rowStarts = (rowStarts_ = Buffer<std::uint32_t>::uploaded(backend, starts)).data();
}

void ResidentShape::addSegments(std::span<const BedSegment> segments, const Grid& grid, Backend& backend) {
  if (segments.empty()) return;
  chooseBins(table_, segments, grid);
  if (table_.cells.empty()) return;
  // Each chunk lists pairs of a bin and a segment. Sums need the segments of every bin in the same order.
  constexpr std::size_t chunkSize = 256;
  std::vector<std::vector<std::array<std::uint32_t, 2>>> chunks(divideUp(segments.size(), chunkSize));
  std::vector<ShapeSegment> descriptors(segments.size());
  tbb::parallel_for(std::size_t{0}, chunks.size(), [&](std::size_t chunk) {
    for (std::size_t i = chunk * chunkSize; i < std::min((chunk + 1) * chunkSize, segments.size()); ++i) {
      descriptors[i] = descriptorOf(segments[i], grid);
      forEachBin(table_, segments[i], grid, [&](std::size_t bin) {
        chunks[chunk].push_back({static_cast<std::uint32_t>(bin), static_cast<std::uint32_t>(i)});
      });
    }
  });
  std::vector<std::uint32_t> starts(
      Size{table_.binsAcross, divideUp(table_.cells.size().height, 1 << table_.binShift)}.cells() + 2);
  for (const auto& pairs : chunks) {
    for (const auto& [bin, segment] : pairs) ++starts[bin + 2];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<std::uint32_t> binned(starts.back());
  for (const auto& pairs : chunks) {
    for (const auto& [bin, segment] : pairs) binned[starts[bin + 1]++] = segment;
  }
  table_.segments = (segments_ = Buffer<ShapeSegment>::uploaded(backend, descriptors)).data();
  table_.binStarts = (binStarts_ = Buffer<std::uint32_t>::uploaded(backend, starts)).data();
  table_.binned = (binned_ = Buffer<std::uint32_t>::uploaded(backend, binned)).data();
}

}  // namespace heightstack
