#include "app/shapes/pads.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

namespace heightstack {
namespace {

/// A larger pad is balanced on every few cells.
constexpr double mostSamples = 20'000;

struct Pad {
  const Polygon* polygon;
  double step = 1;
  std::size_t firstCourse = 0;
  std::size_t endCourse = 0;
  double level = unknownHeight;
  std::vector<BedSegment> segments;
  std::vector<Cell> cells;
  std::vector<float> rises;  ///< How far the ground of each cell may lie from the level.
};

/// This is the rise that kernels/cell/shape.inl gives a bank.
double riseOf(Bank bank, double distance) {
  const double curved = std::max(distance / bank.straight - 1, 0.0);
  return curved < 1 ? bank.slope * distance / (1 - curved * curved) : HeightRange::infinity;
}

/// Lists the cells of a lattice that the pad and its present banks reach.
void chooseCells(Pad& pad, const Grid& grid) {
  Box box = boundsOf(*pad.polygon);
  for (const BedSegment& segment : pad.segments) box = box.joinedWith(segment.bounds());
  const Rect area = grid.cellsAround(box);
  pad.cells.clear();
  if (area.empty()) return pad.rises.clear();
  const int stride = static_cast<int>(std::ceil(std::sqrt(static_cast<double>(area.size().cells()) / mostSamples)));
  for (int row = area.top + stride / 2; row < area.bottom; row += stride) {
    for (int column = area.left + stride / 2; column < area.right; column += stride) pad.cells.push_back({column, row});
  }
  const std::vector<RowSpan> spans = spansOf(*pad.polygon, grid);
  pad.rises.resize(pad.cells.size());
  tbb::parallel_for(std::size_t{0}, pad.cells.size(), [&](std::size_t i) {
    const Point point = grid.groundAt({1.0 * pad.cells[i].column, 1.0 * pad.cells[i].row});
    double rise = spansHold(spans, pad.cells[i]) ? 0 : HeightRange::infinity;
    for (const BedSegment& segment : pad.segments) {
      if (rise > 0 && segment.bounds().holds(point))
        rise = std::min(rise, riseOf(segment.bank, distanceToSegment(segment.from, segment.to, point)));
    }
    pad.rises[i] = static_cast<float>(rise);
  });
}

/// Returns the level at which the cells gain as much as they lose, or the pad's own if none has ground.
double balancedLevel(const Pad& pad, std::span<const float> heights) {
  std::vector<std::array<float, 2>> ranges;
  HeightRange all;
  for (std::size_t i = 0; i < heights.size(); ++i) {
    if (!std::isfinite(heights[i] + pad.rises[i])) continue;
    ranges.push_back({heights[i] - pad.rises[i], heights[i] + pad.rises[i]});
    all = all.joinedWith({heights[i], heights[i]});
  }
  if (all.empty()) return pad.level;
  // The gain rises with the level, and is piecewise linear, so Newton's steps within a bracket soon end.
  Range bracket{all.low, all.high};
  double level = (bracket.low + bracket.high) / 2;
  for (int round = 0; round < 60; ++round) {
    double gain = 0;
    double moved = 0;
    for (const auto& [low, high] : ranges) {
      const double change = level - std::clamp<double>(level, low, high);
      gain += change;
      moved += change != 0 ? 1 : 0;
    }
    if (std::abs(gain) <= 1e-5 * moved) break;
    (gain > 0 ? bracket.high : bracket.low) = level;
    level -= gain / moved;
    if (!(level > bracket.low && level < bracket.high)) level = (bracket.low + bracket.high) / 2;
  }
  return level;
}

void balance(std::vector<Pad>& pads, const Grid& grid, const CellReader& read) {
  tbb::parallel_for(std::size_t{0}, pads.size(), [&](std::size_t i) { chooseCells(pads[i], grid); });
  std::vector<Cell> cells;
  std::vector<std::size_t> starts(pads.size());
  for (std::size_t i = 0; i < pads.size(); ++i) {
    starts[i] = cells.size();
    cells.insert(cells.end(), pads[i].cells.begin(), pads[i].cells.end());
  }
  const std::vector<float> heights = read(cells);
  tbb::parallel_for(std::size_t{0}, pads.size(), [&](std::size_t i) {
    pads[i].level = balancedLevel(pads[i], std::span(heights).subspan(starts[i], pads[i].cells.size()));
  });
}

std::optional<double> statedLevelOf(const Shape& shape) {
  const auto pinned =
      std::ranges::find_if(shape.points, [](const ShapePoint& point) { return point.height.has_value(); });
  return shape.height || !shape.pins || pinned == shape.points.end() ? shape.height : pinned->height;
}

Pad outlined(const Polygon& polygon, const Grid& grid, Network& network) {
  const Box box = boundsOf(polygon).intersection(network.ground);
  Pad pad{&polygon, std::max({(box.width() + box.height()) / 24, 2 * grid.cellWidth, 2 * grid.cellHeight}),
          network.courses.size()};
  for (const Ring& ring : polygon) {
    ShapePoints line(ring.empty() ? 0 : ring.size() + 1);
    for (std::size_t i = 0; i < line.size(); ++i) line[i].at = ring[i % ring.size()];
    if (Course course = courseOf(line, pad.step, network.ground); course.stations.size() > 1)
      network.courses.push_back(std::move(course));
  }
  pad.endCourse = network.courses.size();
  return pad;
}

void setLevel(Pad& pad, std::span<Course> courses) {
  for (Course& course : courses.subspan(pad.firstCourse, pad.endCourse - pad.firstCourse)) {
    for (Station& station : course.stations) station.bed = pad.level;
  }
  for (BedSegment& segment : pad.segments) segment.fromHeight = segment.toHeight = static_cast<float>(pad.level);
}

}  // namespace

ShapeRecipe levelPads(const ShapeSpec& shape, const Grid& grid, const CellReader& read, std::vector<Course>& outlines) {
  const double cell = std::max(grid.cellWidth, grid.cellHeight);
  Network network{.ground = grid.ground().grown(4 * cell)};
  ShapeRecipe recipe{.polygons = shape.polygons()};
  std::vector<Pad> pads;
  for (const Polygon& polygon : *recipe.polygons) {
    if (boundsOf(polygon).meets(network.ground)) pads.push_back(outlined(polygon, grid, network));
  }
  sampleSections(network, 0, grid, read);
  const std::optional<double> stated = statedLevelOf(shape.settings);
  for (Pad& pad : pads) {
    pad.level = stated.value_or(unknownHeight);
    // A pad that holds no sample has the height of its outline.
    if (!stated && pad.firstCourse < pad.endCourse)
      pad.level = network.courses[pad.firstCourse].stations.front().ground;
  }
  // The banks follow from the level of the pad alone, which they then change a little.
  if (!stated) balance(pads, grid, read);
  for (Pad& pad : pads) {
    setLevel(pad, network.courses);
    for (std::size_t i = pad.firstCourse; i < pad.endCourse; ++i)
      addSegments(network.courses[i], network.ground, 0, shape.settings.sideSlope, pad.step, pad.segments);
  }
  if (!stated) balance(pads, grid, read);
  recipe.levels.assign(recipe.polygons->size(), voidHeight);
  for (Pad& pad : pads) {
    setLevel(pad, network.courses);
    recipe.levels[pad.polygon - recipe.polygons->data()] = static_cast<float>(pad.level);
    recipe.segments.insert(recipe.segments.end(), pad.segments.begin(), pad.segments.end());
  }
  outlines = std::move(network.courses);
  return recipe;
}

}  // namespace heightstack
