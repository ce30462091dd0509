#include "app/operators/erosion/levels.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "app/operators/grid_kernels.hpp"

namespace heightstack {
namespace {

void resample(const StoredMap& source, Size size, const MapTarget& target, MapPool& pool, Staggering staggering) {
  const Rect whole = source.cells();
  const auto across = static_cast<float>(stepOf(whole.right, size.width));
  const auto down = static_cast<float>(stepOf(whole.bottom, size.height));
  const auto under = [](int cell, double step, int side) {
    return static_cast<int>(cell * step + side * (std::max(step, 2.0) + 2));
  };
  const Rect cells = target.cells;
  const Map from = source.read(whole.within({under(cells.left, across, -1), under(cells.top, down, -1),
                                             under(cells.right, across, 1), under(cells.bottom, down, 1)}),
                               pool);
  // The pass along rows gathers, so it takes whichever map has fewer of them.
  const bool startsAlongRows = down <= 1;
  const Map between = pool.take(startsAlongRows ? cells.withRows(from.cells.top, from.cells.bottom)
                                                : from.cells.withRows(cells.top, cells.bottom));
  const auto pass = [&](const Map& input, const MapTarget& output, bool isAlongRows) {
    const float step = isAlongRows ? across : down;
    const bool isStaggered = staggering == (isAlongRows ? Staggering::east : Staggering::south);
    launch(pool, output.cells, Resample{input.view(), output, step, isStaggered ? (step - 1) / 2 : 0, isAlongRows});
  };
  pass(from, between.target(), startsAlongRows);
  pass(between, target, !startsAlongRows);
}

Grid withCell(const Grid& grid, double cell) {
  const auto samplesOf = [&](double metres, int most) {
    return static_cast<int>(std::min<double>(std::max(std::round(metres / cell), 1.0) + 1, most));
  };
  const Size size{samplesOf(grid.eastWest(), grid.size.width), samplesOf(grid.northSouth(), grid.size.height)};
  return {size, std::max(grid.eastWest() / stepsAlong(size.width), grid.cellWidth),
          std::max(grid.northSouth() / stepsAlong(size.height), grid.cellHeight)};
}

}  // namespace

Map resampled(const StoredMap& source, Size size, Rect cells, MapPool& pool, Staggering staggering) {
  Map map = pool.take(cells);
  resample(source, size, map.target(), pool, staggering);
  return map;
}

std::vector<Level> levelsOf(const SpillableRaster& ground, const Grid& grid, double largestCell,
                            const ComputeContext& context) {
  const double finest = std::sqrt(grid.cellWidth * grid.cellHeight);
  std::vector<Level> levels;
  for (int n = 0; std::ldexp(largestCell, -n) >= std::numbers::sqrt2 * finest; ++n) {
    const double cell = std::ldexp(largestCell, -n);
    levels.push_back({withCell(grid, cell), cell});
  }
  levels.push_back({grid, finest, {ground, context.holds(grid.size, levelBytesPerCell), context}});
  for (std::size_t n = levels.size() - 1; n-- > 0;) {
    const Size size = levels[n].grid.size;
    const StoredMap& coarse = levels[n].ground = {size, context.holds(size, levelBytesPerCell), context};
    forEachTile(coarse, 0, levelBytesPerCell, context, [&](Rect cells) {
      const Map target = coarse.bufferFor(cells, *context.pool);
      resample(levels[n + 1].ground, size, target.target(), *context.pool, Staggering::none);
      coarse.write(target, *context.pool);
    });
  }
  return levels;
}

}  // namespace heightstack
