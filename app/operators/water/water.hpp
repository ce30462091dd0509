// Where water goes: pits filled or breached, the area that drains through each cell, and basins.
//
// Water moves between a cell's eight neighbours. It leaves at the grid's edge, beside a void, and at or below the sea
// level. Results have the same bits on any back end, and within any budget of memory.
#pragma once

#include <optional>
#include <vector>

#include "app/operators/stored_map.hpp"

namespace heightstack {

/// The working memory for routing a grid in one piece, with room for rough ground.
inline constexpr std::size_t routingBytesPerCell = 48;
/// What routing a cell costs on a CPU, in octaves of noise.
inline constexpr double routingOctaves = 40;

struct Catchment {
  StoredMap ground;
  Grid grid;
  std::vector<CellSize> rowCells;  ///< The cell size of each row, or empty where all rows have that of the grid.
  std::optional<double> seaLevel;

  static Catchment of(const WholeGround& ground, std::optional<double> seaLevel, const ComputeContext& context) {
    return {{ground.heights, context.holds(ground.grid.size, routingBytesPerCell), context},
            ground.grid,
            ground.rowCells,
            seaLevel};
  }
  float seaHeight() const { return static_cast<float>(seaLevel.value_or(-HeightRange::infinity)); }
};

struct WaterRequest {
  /// If set, the ground is drained, by cuts no deeper than this and by filling what they cannot reach. 0 only fills.
  std::optional<double> deepestCut;
  bool wantsFlow = false;
};

/// Each map lies where the ground does, and has its voids.
struct Water {
  StoredMap drained;
  StoredMap flow;  ///< The square metres that drain through each cell, with its own.
};

/// Returns how far routeWater advances its progress, which the caller is to expect.
inline std::uint64_t routingWork(Size grid) { return 24 * grid.cells(); }
/// This and the functions below throw OutOfMemory or Cancelled.
Water routeWater(const Catchment& catchment, const WaterRequest& request, const ComputeContext& context);

SpillableRaster drainPits(const WholeGround& ground, double deepestCut, std::optional<double> seaLevel,
                          const ComputeContext& context);
SpillableRaster findFlow(const WholeGround& ground, std::optional<double> seaLevel, const ComputeContext& context);
/// Returns how far below the filled ground each cell lies.
SpillableRaster findPitDepths(const WholeGround& ground, std::optional<double> seaLevel, const ComputeContext& context);
/// Numbers the land by its outlets, from 1 for the largest basin. The sea is 0. It works on the CPU.
SpillableRaster findBasins(const WholeGround& ground, std::optional<double> seaLevel, const ComputeContext& context);

}  // namespace heightstack
