// A talus is the surface nearest to the ground that is nowhere too steep. It is found as the volumes that slide between
// cells, which keeps their sum. A step reaches one cell, so coarse levels give the finer ones their start.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "app/operators/erosion/erosion.hpp"
#include "app/operators/erosion/levels.hpp"
#include "app/operators/grid_kernels.hpp"

namespace heightstack {
namespace {

constexpr int slidesPerRound = 64;

/// Coarse levels cost little, and what they leave undone takes the finer ones far longer.
int roundsFor(std::size_t levelsAbove) { return 1 + static_cast<int>(std::min<std::size_t>(levelsAbove, 3)); }

Slid<MapView> viewOf(const Slid<Map>& slid) { return {slid.east.view(), slid.south.view()}; }
Slid<MapTarget> targetOf(const Slid<Map>& slid) { return {slid.east.target(), slid.south.target()}; }
Nearness nearnessOf(const Level& level) { return Nearness::of({level.grid.cellWidth, level.grid.cellHeight}); }

/// `coarse` may have no cells, where nothing has slid yet.
Slid<StoredMap> startScree(const Slid<StoredMap>& coarse, const Level& level, const ComputeContext& context) {
  MapPool& pool = *context.pool;
  return makeMaps<Slid>(level, 1, context, [&](const Slid<Map>& tile) {
    const Rect cells = tile.east.cells;
    const Map ground = level.ground.readAround(cells, 1, pool);
    const Slid<Map> enlarged =
        coarse.east.cells().empty()
            ? Slid<Map>()
            : Slid<Map>{resampled(coarse.east, level.grid.size, cells, pool, Staggering::east),
                        resampled(coarse.south, level.grid.size, cells, pool, Staggering::south)};
    launch(pool, cells, StartScree{ground.view(), viewOf(enlarged), targetOf(tile)});
  });
}

Slid<StoredMap> slideScree(const Slid<StoredMap>& start, const Level& level, float steepest,
                           const ComputeContext& context) {
  MapPool& pool = *context.pool;
  return makeMaps<Slid>(level, slidesPerRound, context, [&](const Slid<Map>& tile) {
    const Map ground = level.ground.readAround(tile.east.cells, slidesPerRound, pool);
    const Slid<Map> own{pool.take(ground.cells), pool.take(ground.cells)};
    Slid<Map> slid{start.east.read(ground.cells, pool), start.south.read(ground.cells, pool)};
    Slid<Map> ahead = slid;
    for (int step = 1; step <= slidesPerRound; ++step) {
      const Slid<Map>& after = step == slidesPerRound ? tile : own;
      const Slid<Map> next{pool.take(ground.cells), pool.take(ground.cells)};
      launch(pool, after.east.cells,
             SlideScree{ground.view(), viewOf(ahead), viewOf(slid), targetOf(after), targetOf(next), nearnessOf(level),
                        steepest, static_cast<float>(step - 1) / static_cast<float>(step + 4)});
      slid = own;
      ahead = next;
      context.progress->advance(tile.east.cells.size().cells());
    }
  });
}

StoredMap finishScree(const Slid<StoredMap>& slid, const Level& level, const ComputeContext& context) {
  MapPool& pool = *context.pool;
  StoredMap heights = level.ground.twin(context);
  forEachTile(heights, 1, levelBytesPerCell, context, [&](Rect cells) {
    const Slid<Map> around{slid.east.readAround(cells, 1, pool), slid.south.readAround(cells, 1, pool)};
    const Map tile = heights.bufferFor(cells, pool);
    launch(pool, cells,
           FinishScree{level.ground.read(cells, pool).view(), viewOf(around), tile.target(), nearnessOf(level)});
    heights.write(tile, pool);
  });
  return heights;
}

}  // namespace

SpillableRaster collapseSlopes(const WholeGround& ground, double degrees, const ComputeContext& context) {
  const Grid& grid = ground.grid;
  const auto steepest = static_cast<float>(std::tan(degrees * std::numbers::pi / 180));
  double largestCell = std::sqrt(grid.cellWidth * grid.cellHeight);
  while (32 * largestCell <= std::max(grid.eastWest(), grid.northSouth())) largestCell *= 2;
  const std::vector<Level> levels = levelsOf(ground.heights, grid, largestCell, context);
  context.progress->expect(grid.size.cells() * slidesPerRound);
  for (std::size_t n = 0; n < levels.size(); ++n)
    context.progress->expect(levels[n].grid.size.cells() * slidesPerRound * roundsFor(levels.size() - 1 - n));

  Slid<StoredMap> slid;
  for (std::size_t n = 0; n < levels.size(); ++n) {
    slid = startScree(slid, levels[n], context);
    for (int round = 0; round < roundsFor(levels.size() - 1 - n); ++round)
      slid = slideScree(slid, levels[n], steepest, context);
  }
  // What is still a little too steep slides once more, now with volumes that are small enough for floats to resolve.
  Level last = levels.back();
  last.ground = finishScree(slid, last, context);
  slid = slideScree(startScree({}, last, context), last, steepest, context);
  return finishScree(slid, last, context).onHost(context);
}

}  // namespace heightstack
