#include "app/shapes/ground_sections.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <numbers>

#include "app/shapes/regression.hpp"

namespace heightstack {
namespace {

/// Returns the unit vector to the left of the way through a station.
Point normalAt(const std::vector<Station>& stations, std::size_t index) {
  const Point way = stations[std::min(index + 1, stations.size() - 1)].at - stations[index > 0 ? index - 1 : 0].at;
  return way.length() > 0 ? Point{-way.y, way.x} * (1 / way.length()) : Point{0, 1};
}

/// The cells around a station and at its sides.
struct CrossSection {
  static constexpr std::size_t cellCount = 6;
  std::array<Cell, cellCount> cells;
  Point share;      ///< How far the station lies from the first cell towards the fourth.
  double span = 0;  ///< The metres across the line between the last two cells.

  CrossSection(const std::vector<Station>& stations, std::size_t index, double halfWidth, const Grid& grid) {
    const Point at = stations[index].at;
    const Point exact = grid.cellAt({std::clamp(at.x, 0.0, grid.eastWest()), std::clamp(at.y, 0.0, grid.northSouth())});
    const Cell first{static_cast<int>(exact.x), static_cast<int>(exact.y)};
    const Cell last{std::min(first.column + 1, grid.size.width - 1), std::min(first.row + 1, grid.size.height - 1)};
    const Point normal = normalAt(stations, index);
    const Point aside = normal * std::max({halfWidth, grid.cellWidth, grid.cellHeight});
    cells = {first, {last.column, first.row},     {first.column, last.row},
             last,  grid.cellNearest(at + aside), grid.cellNearest(at - aside)};
    share = {exact.x - first.column, exact.y - first.row};
    span = Point{(cells[4].column - cells[5].column) * grid.cellWidth, (cells[5].row - cells[4].row) * grid.cellHeight}
               .dot(normal);
  }

  void setIn(Station& station, std::span<const float> heights) const {
    const std::array weights{(1 - share.x) * (1 - share.y), share.x * (1 - share.y), (1 - share.x) * share.y,
                             share.x * share.y};
    double sum = 0;
    double total = 0;
    for (std::size_t n = 0; n < weights.size(); ++n) {
      sum += std::isfinite(heights[n]) ? weights[n] * heights[n] : 0;
      total += std::isfinite(heights[n]) ? weights[n] : 0;
    }
    station.ground = total > 1e-9 ? static_cast<float>(sum / total) : voidHeight;
    station.sides = {heights[4], heights[5]};
    const double slope = std::abs(heights[4] - heights[5]) / span;
    station.crossSlope = span > 0 && std::isfinite(slope) ? static_cast<float>(slope) : 0;
  }
};

/// A lattice of points over one step of a bed, about a cell apart.
struct BedLattice {
  static constexpr double mostSteps = 8;
  int along;
  int across;

  BedLattice(const Station& from, const Station& to, double halfWidth, const Grid& grid) {
    const double cell = std::min(grid.cellWidth, grid.cellHeight);
    along = static_cast<int>(std::clamp(std::ceil((to.distance - from.distance) / cell), 1.0, mostSteps));
    across = 2 * static_cast<int>(std::clamp(std::ceil(halfWidth / cell), 1.0, mostSteps / 2));
  }
};

/// Takes the cells and heights of a course's lattices off the front of two lists.
std::vector<double> lowestUnder(const Course& course, const Box& ground, double halfWidth, const Grid& grid,
                                std::span<const Cell>& cells, std::span<const float>& heights) {
  const std::vector<Station>& stations = course.stations;
  std::vector<double> lowest(stations.size(), unknownHeight);
  for (std::size_t i = 1; i < stations.size(); ++i) {
    const Station& from = stations[i - 1];
    const Station& to = stations[i];
    if (!ground.holds((from.at + to.at) * 0.5)) continue;
    const BedLattice lattice(from, to, halfWidth, grid);
    const std::size_t count = static_cast<std::size_t>(lattice.along + 1) * (lattice.across + 1);
    const Point way = to.at - from.at;
    const double rise = std::isfinite(to.ground - from.ground) ? to.ground - from.ground : 0;
    // A line with the ground's rise is lowered until no cell lies under it.
    double start = unknownHeight;
    for (std::size_t n = 0; n < count; ++n) {
      const Point offset = grid.groundAt({1.0 * cells[n].column, 1.0 * cells[n].row}) - from.at;
      start = std::fmin(start, heights[n] - rise * std::clamp(offset.dot(way) / way.dot(way), -1.0, 2.0));
    }
    lowest[i - 1] = std::fmin(lowest[i - 1], start);
    lowest[i] = start + rise;
    cells = cells.subspan(count);
    heights = heights.subspan(count);
  }
  return lowest;
}

/// Returns whether one straight segment can stand for the steps between two stations, within a tolerance in height.
bool isStraight(std::span<const Station> stations, double tolerance) {
  const Station& from = stations.front();
  const Station& to = stations.back();
  const double run = to.distance - from.distance;
  const Point way = to.at - from.at;
  if (way.dot(way) < run * run * (1 - 1e-9)) return false;
  return std::ranges::all_of(stations.subspan(1, stations.size() - 2), [&](const Station& station) {
    const double chord = from.bed + (to.bed - from.bed) * (station.distance - from.distance) / run;
    return station.node < 0 && std::abs(chord - station.bed) <= tolerance;
  });
}

}  // namespace

Rect boundsOfCells(std::span<const Cell> cells) {
  Cell low{INT_MAX, INT_MAX};
  Cell high{INT_MIN, INT_MIN};
  for (const auto [column, row] : cells) {
    low = {std::min(low.column, column), std::min(low.row, row)};
    high = {std::max(high.column, column), std::max(high.row, row)};
  }
  return cells.empty() ? Rect() : Rect{low.column, low.row, high.column + 1, high.row + 1};
}

void sampleSections(Network& network, double halfWidth, const Grid& grid, const CellReader& read) {
  std::vector<std::size_t> starts{0};
  for (const Course& course : network.courses)
    starts.push_back(starts.back() + CrossSection::cellCount * course.stations.size());
  const auto forEachSection = [&](const auto& use) {
    tbb::parallel_for(std::size_t{0}, network.courses.size(), [&](std::size_t course) {
      std::vector<Station>& stations = network.courses[course].stations;
      for (std::size_t i = 0; i < stations.size(); ++i)
        use(stations[i], CrossSection(stations, i, halfWidth, grid), starts[course] + i * CrossSection::cellCount);
    });
  };
  std::vector<Cell> cells(starts.back());
  forEachSection([&](const Station& /*station*/, const CrossSection& section, std::size_t first) {
    std::ranges::copy(section.cells, &cells[first]);
  });
  const std::vector<float> heights = read(cells);
  forEachSection([&](Station& station, const CrossSection& section, std::size_t first) {
    if (network.ground.holds(station.at)) section.setIn(station, std::span(heights).subspan(first));
  });
}

std::vector<std::vector<double>> lowestUnderBeds(const Network& network, double halfWidth, const Grid& grid,
                                                 const CellReader& read) {
  std::vector<Cell> cells;
  for (const Course& course : network.courses) {
    for (std::size_t i = 1; i < course.stations.size(); ++i) {
      const Point from = course.stations[i - 1].at;
      const Point way = course.stations[i].at - from;
      if (!network.ground.holds((from + course.stations[i].at) * 0.5)) continue;
      const BedLattice lattice(course.stations[i - 1], course.stations[i], halfWidth, grid);
      const Point aside = Point{-way.y, way.x} * (halfWidth / way.length());
      for (int n = 0; n < (lattice.along + 1) * (lattice.across + 1); ++n) {
        const auto [along, across] = std::div(n, lattice.across + 1);
        cells.push_back(
            grid.cellNearest(from + way * (1.0 * along / lattice.along) + aside * (2.0 * across / lattice.across - 1)));
      }
    }
  }
  const std::vector<float> heights = read(cells);
  std::span<const Cell> cellsLeft = cells;
  std::span<const float> heightsLeft = heights;
  std::vector<std::vector<double>> lowest(network.courses.size());
  for (std::size_t i = 0; i < lowest.size(); ++i)
    lowest[i] = lowestUnder(network.courses[i], network.ground, halfWidth, grid, cellsLeft, heightsLeft);
  return lowest;
}

void addSegments(const Course& course, const Box& ground, double halfWidth, double sideSlope, double leastStraight,
                 std::vector<BedSegment>& segments, double tolerance) {
  const std::vector<Station>& stations = course.stations;
  if (std::isnan(stations.front().bed)) return;
  std::vector<double> slopes(stations.size());
  std::vector<double> depths(stations.size());
  for (std::size_t i = 0; i < stations.size(); ++i) {
    slopes[i] = stations[i].crossSlope;
    for (const float height : {stations[i].ground, stations[i].sides[0], stations[i].sides[1]})
      depths[i] = std::isfinite(height) ? std::max(depths[i], std::abs(height - stations[i].bed)) : depths[i];
  }
  // Banks that changed from one station to the next would be scalloped.
  slopes = smoothed(stations, slopes, 4 * leastStraight);
  const std::vector<double> usualDepths = smoothed(stations, depths, 4 * leastStraight);
  const double wanted = std::tan(sideSlope * std::numbers::pi / 180);
  constexpr std::size_t mostSteps = 4;
  for (std::size_t first = 0, last = 1; last < stations.size(); first = last++) {
    const auto isOnGround = [&](std::size_t end) {
      return ground.holds((stations[end - 1].at + stations[end].at) * 0.5);
    };
    if (!isOnGround(last)) continue;
    // Segments end at fixed stations, so that a small edit moves few of them.
    while (last % mostSteps != 0 && last + 1 < stations.size() && isOnGround(last + 1) &&
           isStraight(std::span(stations).subspan(first, last + 2 - first), tolerance))
      ++last;
    const Station& from = stations[first];
    const Station& to = stations[last];
    const double natural = (slopes[first] + slopes[last]) / 2;
    const double depth = std::max(*std::max_element(&depths[first], &depths[last] + 1), usualDepths[last]);
    // A bank can only meet a hillside that is gentler than itself.
    const double slope = std::max(wanted, 1.25 * natural);
    const double straight = leastStraight + depth * std::max(1.25 / (slope - natural), 2 / slope);
    segments.push_back({from.at,
                        to.at,
                        static_cast<float>(from.bed),
                        static_cast<float>(to.bed),
                        static_cast<float>(halfWidth),
                        {static_cast<float>(slope), static_cast<float>(straight)}});
  }
}

}  // namespace heightstack
