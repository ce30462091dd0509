#include "app/paint/paint_sampling.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "app/gis/reproject.hpp"
#include "app/paint/paint_kernels.hpp"

namespace heightstack {
namespace {

/// No lattice is addressed beyond this, so that sums of cells cannot overflow.
constexpr double farthestCell = 1e8;
/// A cubic reads this many samples to either side.
constexpr int cubicReach = 2;

/// A mapping of samples, taken as linear over one tile.
struct LocalMapping {
  Point origin;  ///< The place of the tile's first sample.
  Point perColumn;
  Point perRow;

  LocalMapping(const Mapping& mapping, Rect tile) {
    const Point first{1.0 * tile.left, 1.0 * tile.top};
    std::array points{first, first + Point{PaintTiles::side, 0}, first + Point{0, PaintTiles::side}};
    mapping(points);
    // Rounding hides the last digits, which change when paint is saved and read again.
    for (Point& point : points) point = Point{std::round(point.x * 0x1p16), std::round(point.y * 0x1p16)} * 0x1p-16;
    origin = points[0];
    perColumn = (points[1] - origin) * (1.0 / PaintTiles::side);
    perRow = (points[2] - origin) * (1.0 / PaintTiles::side);
  }

  bool isUsable() const {
    return origin.length() + (perColumn.length() + perRow.length()) * PaintTiles::side < farthestCell;
  }
  bool onlyShifts() const {
    return perColumn == Point{1, 0} && perRow == Point{0, 1} &&
           origin == Point{std::round(origin.x), std::round(origin.y)};
  }
};

void fillWith(const MapTarget& target, float value) {
  for (int row = target.cells.top; row < target.cells.bottom; ++row)
    std::fill_n(target.field.at(target.cells.left, row), target.cells.size().width, value);
}

Mapping fromGrid(const Painted& painted, const Grid& grid) {
  return sampleMapping(latticeOf(grid, *painted.ground), painted.image->place().lattice,
                       painted.image->tiles().bounds().size());
}

}  // namespace

Georeference groundFor(bool isInGroundMetres, const Grid& grid, const std::optional<Georeference>& place) {
  if (isInGroundMetres || !place) return {};
  const Point southWest = place->transform({0.5, grid.size.height - 0.5});
  return {{{southWest.x, place->transform.cellWidth() / grid.cellWidth, 0, southWest.y, 0,
            place->transform.cellHeight() / grid.cellHeight}},
          place->crs.horizontal()};
}

Georeference latticeOf(const Grid& grid, const Georeference& ground) {
  return {Affine::northUp(ground.transform(grid.groundAt({-0.5, -0.5})), grid.cellWidth * ground.transform.cellWidth(),
                          grid.cellHeight * ground.transform.cellHeight()),
          ground.crs};
}

Mapping sampleMapping(const Georeference& from, const Georeference& to, Size toSize) {
  return cellMapping({from.transform.from({0.5, 0.5}), from.crs}, {to.transform.from({0.5, 0.5}), to.crs}, toSize);
}

Rect mappedCells(const Mapping& mapping, Rect cells) {
  if (cells.empty()) return {};
  constexpr int steps = 4;
  std::vector<Point> points;
  for (int n = 0; n < (steps + 1) * (steps + 1); ++n) {
    const auto [down, across] = std::div(n, steps + 1);
    points.push_back({std::lerp<double>(cells.left, cells.right - 1, 1.0 * across / steps),
                      std::lerp<double>(cells.top, cells.bottom - 1, 1.0 * down / steps)});
  }
  mapping(points);
  Box box;
  for (const Point point : points) box.include(point);
  const auto whole = [](double cell) {
    return static_cast<int>(std::floor(std::clamp(cell, -farthestCell, farthestCell)));
  };
  // Rounding errors must not add a row or a column where the lattices coincide.
  box = box.grown(-1e-6);
  return {whole(box.low.x), whole(box.low.y), whole(box.high.x) + 2, whole(box.high.y) + 2};
}

void resampleTile(const PaintTiles& source, const Mapping& toSource, const MapTarget& target) {
  const Rect under = PaintTiles::tilesUnder(target.cells);
  const Rect tile = PaintTiles::cellsOf({under.left, under.top});
  const LocalMapping local(toSource, tile);
  if (!local.isUsable()) return fillWith(target, source.blank());
  if (local.onlyShifts()) {
    const int columns = static_cast<int>(local.origin.x) - tile.left;
    const int rows = static_cast<int>(local.origin.y) - tile.top;
    const Field<float> field = target.field;
    source.read({{field.data, field.pitch, field.left + columns, field.top + rows}, target.cells.moved(columns, rows)});
    return;
  }

  // A coarse target reads only every few samples, so that its cost follows its own cells.
  const double span = std::max(local.perColumn.length(), local.perRow.length());
  const int stride = static_cast<int>(std::bit_floor(static_cast<unsigned>(std::max(span / 1.5, 1.0))));
  const Point origin = local.origin * (1.0 / stride);
  const Cell corner{static_cast<int>(std::floor(origin.x)), static_cast<int>(std::floor(origin.y))};
  const auto axis = [&](double Point::* part, int whole) {
    return Linear{static_cast<float>(local.perColumn.*part / stride), static_cast<float>(local.perRow.*part / stride),
                  static_cast<float>(origin.*part - whole)};
  };
  const Mapping linear = [&](std::span<Point> points) {
    for (Point& point : points)
      point = origin + (local.perColumn * (point.x - tile.left) + local.perRow * (point.y - tile.top)) * (1.0 / stride);
  };
  const Rect window = mappedCells(linear, target.cells).grown(cubicReach);
  std::vector<float> samples(window.size().cells());
  if (!source.read({Field<float>::over(window, samples.data()), window}, stride))
    return fillWith(target, source.blank());
  const Rect counted = window.moved(-corner.column, -corner.row);
  runOnHost(CubicWarp{{Field<const float>::over(counted, samples.data()), counted},
                      target,
                      {tile.left, tile.top},
                      axis(&Point::x, corner.column),
                      axis(&Point::y, corner.row)});
}

void samplePaint(const Painted& painted, const Grid& grid, const MapTarget& target) {
  const Mapping toPaint = fromGrid(painted, grid);
  const Rect tiles = PaintTiles::tilesUnder(target.cells);
  tbb::parallel_for(0, static_cast<int>(tiles.size().cells()), [&](int index) {
    const auto [down, across] = std::div(index, tiles.size().width);
    const Rect cells = PaintTiles::cellsOf({tiles.left + across, tiles.top + down}).within(target.cells);
    resampleTile(painted.image->tiles(), toPaint, {target.field, cells});
    for (int row = cells.top; painted.hasVoids && row < cells.bottom; ++row) {
      for (float& value : std::span(target.field.at(cells.left, row), cells.size().width))
        value = value == 0 ? voidHeight : value;
    }
  });
}

Box groundUnder(const Painted& painted, Rect cells, const Grid& grid) {
  if (cells.empty()) return {};
  const Mapping toGrid = sampleMapping(painted.image->place().lattice, latticeOf(grid, *painted.ground), grid.size);
  const Rect reached = mappedCells(toGrid, cells.grown(cubicReach)).grown(cubicReach);
  if (reached.empty()) return {};
  return {grid.groundAt({1.0 * reached.left, 1.0 * reached.bottom}),
          grid.groundAt({1.0 * reached.right, 1.0 * reached.top})};
}

std::vector<Rect> changesBetween(const Painted& before, const Painted& after, const Grid& grid) {
  if (before == after) return {};
  const PaintTiles& tiles = after.image->tiles();
  if (before.ground != after.ground || before.hasVoids != after.hasVoids ||
      before.image->place() != after.image->place() || before.image->tiles().blank() != tiles.blank())
    return {Rect::of(grid.size)};
  // Neighbours in a row of tiles are mapped together.
  std::vector<Rect> runs;
  for (const Cell tile : tiles.changesFrom(before.image->tiles())) {
    const Rect cells = PaintTiles::cellsOf(tile);
    if (runs.empty() || !runs.back().meets(cells.moved(-1, 0))) runs.emplace_back();
    runs.back() = runs.back().joinedWith(cells);
  }
  for (Rect& run : runs) run = grid.cellsAround(groundUnder(after, run, grid));
  return runs;
}

}  // namespace heightstack
