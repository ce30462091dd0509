// Erosion runs from coarse levels to fine ones, whose cell sizes are fixed in metres. Each level drains its pits and
// finds its rivers over the whole grid, and then takes a few steps in which water moves from cell to cell.
#include "app/operators/erosion/erosion.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/operators/erosion/levels.hpp"
#include "app/operators/grid_kernels.hpp"
#include "app/operators/water/water.hpp"

namespace heightstack {
namespace {

constexpr int roundsPerLevel = 2;
constexpr int stepsPerRound = 20;
/// Each step has two kernels, each of which looks one cell further.
constexpr int roundHalo = 2 * stepsPerRound;
constexpr double cellsPerValley = 8;

/// What the defaults are scaled by, taken on the coarsest level so that it holds at any resolution.
struct Relief {
  float lowest = 0;
  double height = 0;
  double meanSlope = 0;
  double steepSlope = 0;  ///< The mean slope when each cell weighs by its own, so that plains do not count.
};

Relief reliefOf(const Level& level, float seaLevel, const ComputeContext& context) {
  const SpillableRaster ground = level.ground.onHost(context);
  HeightRange range;
  double count = 0;
  double slopes = 0;
  double squares = 0;
  forEachBand(ground.cells(), ground.bandRows(), [&](Rect band) {
    const Piece piece = ground.read(band.grown(1).within(ground.cells()));
    range = range.joinedWith(piece.range());
    for (int y = band.top; y < band.bottom; ++y) {
      const float* row = piece.floats().at(0, y);
      const float* north = piece.floats().at(0, std::max(y - 1, 0));
      for (int x = 0; x < band.right; ++x) {
        const double east = (row[x] - row[std::max(x - 1, 0)]) / level.grid.cellWidth;
        const double south = (row[x] - north[x]) / level.grid.cellHeight;
        const double square = east * east + south * south;
        if (row[x] <= seaLevel || !std::isfinite(square)) continue;
        count += 1;
        slopes += std::sqrt(square);
        squares += square;
      }
    }
  });
  if (slopes == 0) return {range.low, 1, 1e-6, 1e-6};
  return {range.low, std::max<double>(range.high - std::max(range.low, seaLevel), 1e-6), std::max(slopes / count, 1e-6),
          squares / slopes};
}

Soil<MapView> viewOf(const Soil<Map>& soil) { return {soil.surface.view(), soil.bedrock.view()}; }
Soil<MapTarget> targetOf(const Soil<Map>& soil) { return {soil.surface.target(), soil.bedrock.target()}; }
Runoff<MapView> viewOf(const Runoff<Map>& runoff) { return {runoff.water.view(), runoff.load.view()}; }
Runoff<MapTarget> targetOf(const Runoff<Map>& runoff) { return {runoff.water.target(), runoff.load.target()}; }

class Erosion {
 public:
  Erosion(const WholeGround& ground, const ErosionSettings& settings, const ComputeContext& context)
      : settings_(settings),
        context_(context),
        pool_(*context.pool),
        side_(std::max({ground.grid.eastWest(), ground.grid.northSouth(), ground.grid.cellWidth})),
        largestCell_(std::clamp(settings.size.value_or(side_ / 8), 1e-6 * side_, side_ / 2) / cellsPerValley),
        seaLevel_(static_cast<float>(settings.seaLevel.value_or(-HeightRange::infinity))),
        levels_(levelsOf(ground.heights, ground.grid, largestCell_, context)),
        relief_(reliefOf(levels_.front(), seaLevel_, context)),
        soil_{levels_.front().ground, levels_.front().ground} {}

  WholeMaps run() {
    context_.progress->expect(routingWork(levels_.back().grid.size));
    for (const Level& level : levels_)
      context_.progress->expect(roundsPerLevel *
                                (routingWork(level.grid.size) + stepsPerRound * level.grid.size.cells()));
    // The first cut opens the large basins. Those after it mend what a finer level has dammed.
    double deepestCut = relief_.height * std::min(2 * settings_.strength, 1.0) * (0.7 - 0.6 * settings_.deposition);
    for (std::size_t n = 0; n < levels_.size(); ++n) {
      const Level& level = levels_[n];
      const ErosionLaw law = lawFor(n);
      refine(levels_[n > 0 ? n - 1 : 0], level, law);
      if (n > 0) levels_[n - 1].ground = {};
      for (int round = 0; round < roundsPerLevel; ++round) {
        const StoredMap flow = drain(level, std::max(std::exchange(deepestCut, 0), usualRiseOf(level)), true);
        runRound(level, law, flow);
      }
    }
    drain(levels_.back(), usualRiseOf(levels_.back()), false);
    return finish(levels_.back());
  }

 private:
  double usualRiseOf(const Level& level) const { return level.cell * relief_.meanSlope; }

  ErosionLaw lawFor(std::size_t index) const {
    const Level& level = levels_[index];
    const double octave = std::max(std::log2(largestCell_ / level.cell), 0.0);
    // The last level is seldom exactly an octave finer than the one before, and a lone one may be coarser than wanted.
    const double share =
        index > 0 ? std::log2(levels_[index - 1].cell / level.cell) : std::min(largestCell_ / level.cell, 1.0);
    const double time = 2 * settings_.strength * share;
    const auto fading = [&](double perOctave) { return std::pow(perOctave, octave); };
    // The first levels work gently, so that the large forms stay.
    const double pace = time * fading(0.92) * (1 - 0.7 * fading(0.5));
    const double bedsPerMetre = 7 / relief_.height;
    const double cellsPerBed = 1 / (bedsPerMetre * usualRiseOf(level));
    const auto seed = static_cast<std::uint32_t>(settings_.seed) * 0x85ebca6bU;
    const auto single = [](double value) { return static_cast<float>(value); };
    return {.nearness = Nearness::of({level.grid.cellWidth, level.grid.cellHeight}),
            .cell = single(std::min(level.grid.cellWidth, level.grid.cellHeight)),
            .perColumn = single(level.grid.cellWidth / level.cell),
            .perRow = single(level.grid.cellHeight / level.cell),
            .seed = seed + static_cast<std::uint32_t>(index) * 0x9e3779b9U,
            .seaLevel = seaLevel_,
            .lowestLand = std::max(std::nextafter(seaLevel_ + 1e-3f, HeightRange::infinity), relief_.lowest),
            .usualSlope = single(relief_.meanSlope),
            .restingSlope = single(std::clamp(1.5 * relief_.steepSlope, 0.45, 1.3)),
            .incision = single(0.03 * pace),
            .sliding = single(0.2 * std::min(time, 2.0) * (1 - 0.8 * fading(0.7))),
            .hillCreep = single(0.0004 * time * (1 - fading(0.6))),
            .plainCreep = single(0.016 * time * settings_.deposition),
            .grading = single(44 * settings_.deposition * std::pow(largestCell_ * cellsPerValley / level.cell, 0.35) /
                              std::max(pace, 1e-3)),
            .meander = single(4 * fading(0.82)),
            .hardness = single(settings_.hardness),
            .weathering = single(0.07 * time * std::clamp(cellsPerBed / 6 - 0.5, 0.0, 1.0)),
            .bedsPerMetre = single(bedsPerMetre),
            .bedsPerCell = single(level.cell / side_),
            .bedSeed = seed + 77};
  }

  void refine(const Level& coarse, const Level& level, const ErosionLaw& law) {
    soil_ = makeMaps<Soil>(level, RefineSoil::halo, context_, [&](const Soil<Map>& tile) {
      const Rect cells = tile.surface.cells;
      const Rect around = cells.grown(RefineSoil::halo).within(level.ground.cells());
      const Map ground = level.ground.read(cells, pool_);
      const Map coarseGround = resampled(coarse.ground, level.grid.size, cells, pool_);
      const Soil<Map> soil{resampled(soil_.surface, level.grid.size, around, pool_),
                           resampled(soil_.bedrock, level.grid.size, around, pool_)};
      launch(pool_, cells, RefineSoil{law, ground.view(), coarseGround.view(), viewOf(soil), targetOf(tile)});
    });
  }

  StoredMap drain(const Level& level, double deepestCut, bool wantsFlow) {
    // Routing in windows has memory of its own.
    if (!level.ground.isResident()) pool_.releaseUnused();
    Water water = routeWater({soil_.surface, level.grid, {}, settings_.seaLevel}, {deepestCut, wantsFlow}, context_);
    soil_.surface = std::move(water.drained);
    return water.flow;
  }

  void runRound(const Level& level, const ErosionLaw& law, const StoredMap& flow) {
    soil_ = makeMaps<Soil>(level, roundHalo, context_, [&](const Soil<Map>& tile) {
      const Rect around = tile.surface.cells.grown(roundHalo).within(level.ground.cells());
      const Map ground = level.ground.read(around, pool_);
      const Map softness = pool_.take(around);
      const Runoff<Map> runoff{pool_.take(around), pool_.take(around)};
      launch(pool_, around,
             StartRunoff{law, flow.read(around, pool_).view(), static_cast<float>(1 / level.cell / level.cell),
                         targetOf(runoff), softness.target()});
      const Runoff<Map> shares{pool_.take(around), pool_.take(around)};
      Soil<Map> soil{soil_.surface.read(around, pool_), soil_.bedrock.read(around, pool_)};
      for (int step = 1; step <= stepsPerRound; ++step) {
        const Soil<Map> next = step == stepsPerRound ? tile : Soil<Map>{pool_.take(around), pool_.take(around)};
        launch(pool_, around, ShareRunoff{law, soil.surface.view(), viewOf(runoff), targetOf(shares)});
        launch(pool_, next.surface.cells,
               MoveRunoff{law, ground.view(), softness.view(), viewOf(soil), viewOf(shares), targetOf(next),
                          targetOf(runoff)});
        soil = next;
        context_.progress->advance(tile.surface.cells.size().cells());
      }
    });
  }

  WholeMaps finish(const Level& level) const {
    // Pits drain at any strength, so the weakest erosions also fade out.
    const auto share = static_cast<float>(std::min(10 * settings_.strength, 1.0));
    const auto [heights, refill] = makeMaps<Soil>(level, 0, context_, [&](const Soil<Map>& tile) {
      const Rect cells = tile.surface.cells;
      const Map ground = level.ground.read(cells, pool_);
      const Soil<Map> soil{soil_.surface.read(cells, pool_), soil_.bedrock.read(cells, pool_)};
      launch(pool_, cells,
             FinishSoil{ground.view(), viewOf(soil), share, tile.surface.target(), tile.bedrock.target()});
    });
    return {heights.onHost(context_), refill.onHost(context_)};
  }

  const ErosionSettings& settings_;
  const ComputeContext& context_;
  MapPool& pool_;
  double side_;
  double largestCell_;
  float seaLevel_;
  std::vector<Level> levels_;
  Relief relief_;
  Soil<StoredMap> soil_;
};

}  // namespace

WholeMaps erode(const WholeGround& ground, const ErosionSettings& settings, const ComputeContext& context) {
  if (settings.strength == 0) return {ground.heights};
  return Erosion(ground, settings, context).run();
}

}  // namespace heightstack
