#include "kernels/shape.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace heightstack {

Box BedSegment::bounds() const {
  Box box;
  box.include(from);
  box.include(to);
  return box.grown(reach());
}

Box boundsOf(const Polygon& polygon) {
  Box box;
  for (const Ring& ring : polygon) {
    for (const Point point : ring) box.include(point);
  }
  return box;
}

Box ShapeRecipe::bounds() const {
  Box box;
  for (const BedSegment& segment : segments) box = box.joinedWith(segment.bounds());
  for (std::size_t i = 0; polygons && i < polygons->size(); ++i) box = box.joinedWith(boundsOf((*polygons)[i]));
  return box;
}

double nearestShare(Point from, Point to, Point point) {
  const Point way = to - from;
  return way.dot(way) > 0 ? std::clamp((point - from).dot(way) / way.dot(way), 0.0, 1.0) : 0;
}

std::optional<std::array<double, 2>> sharesWithin(const Box& box, Point from, Point to) {
  std::array shares{0.0, 1.0};
  for (const auto axis : {&Point::x, &Point::y}) {
    const double run = to.*axis - from.*axis;
    if (run == 0 && (from.*axis < box.low.*axis || from.*axis > box.high.*axis)) return std::nullopt;
    if (run == 0) continue;
    const auto [first, last] = std::minmax({(box.low.*axis - from.*axis) / run, (box.high.*axis - from.*axis) / run});
    shares = {std::max(shares[0], first), std::min(shares[1], last)};
  }
  return shares[0] <= shares[1] ? std::optional(shares) : std::nullopt;
}

std::vector<RowSpan> spansOf(const Polygon& polygon, const Grid& grid) {
  // Rounding puts a corner that is meant to lie on a sample exactly there.
  const auto snapped = [](double cells) { return std::round(cells * 0x1p24) / 0x1p24; };
  const auto held = [](double cells, int side) { return static_cast<int>(std::clamp<double>(cells, 0, side)); };
  const auto columnAfter = [&](double x) { return held(std::floor(snapped(x)) + 1, grid.size.width); };
  std::vector<std::pair<int, int>> crossings;
  std::vector<RowSpan> spans;
  for (const Ring& ring : polygon) {
    for (std::size_t i = 0; i < ring.size(); ++i) {
      Point north = grid.cellAt(ring[i]);
      Point south = grid.cellAt(ring[(i + 1) % ring.size()]);
      if (north.y > south.y) std::swap(north, south);
      const int end = held(std::ceil(snapped(south.y)), grid.size.height);
      for (int row = held(std::ceil(snapped(north.y)), grid.size.height); row < end; ++row) {
        const double share = std::clamp((row - north.y) / (south.y - north.y), 0.0, 1.0);
        crossings.emplace_back(row, columnAfter(north.x + share * (south.x - north.x)));
      }
      if (&ring == polygon.data() && snapped(north.y) == end && snapped(south.y) == end && end < grid.size.height)
        spans.push_back({end, columnAfter(std::min(north.x, south.x)), columnAfter(std::max(north.x, south.x))});
    }
  }
  std::ranges::sort(crossings);
  const bool hasEdgeSpans = !spans.empty();
  for (std::size_t i = 0; i + 1 < crossings.size(); i += 2)
    spans.push_back({crossings[i].first, crossings[i].second, crossings[i + 1].second});
  if (hasEdgeSpans) std::ranges::sort(spans, {}, startOf);
  std::vector<RowSpan> merged;
  for (const RowSpan& span : spans) {
    if (!merged.empty() && merged.back().row == span.row && merged.back().right >= span.left) {
      merged.back().right = std::max(merged.back().right, span.right);
    } else if (span.left < span.right) {
      merged.push_back(span);
    }
  }
  return merged;
}

bool spansHold(std::span<const RowSpan> spans, Cell cell) {
  const auto after = std::ranges::upper_bound(spans, std::pair(cell.row, cell.column), {}, startOf);
  return after != spans.begin() && after[-1].row == cell.row && cell.column < after[-1].right;
}

}  // namespace heightstack
