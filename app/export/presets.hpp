// What each engine takes, and what must be typed into it.
#pragma once

#include <optional>
#include <string_view>

#include "app/io/sidecar.hpp"
#include "app/raster/spillable_raster.hpp"
#include "app/stack/stack.hpp"

namespace heightstack {

/// A terrain on square cells, at a size that an engine accepts.
struct EngineGrid {
  Grid grid;
  Size ground;  ///< The samples that lie on the terrain. The rest, east and south of them, repeat its edge.
};

/// Throws UsageError past the engine's limit.
EngineGrid engineGridFor(Preset preset, const Grid& source, const OutputSettings& output);

/// Returns the grid of Unity's splat maps, which have one sample fewer each way than their heightmaps. Its shaders put
/// the middles of the outermost pixels on the terrain's edges.
EngineGrid splatGridFor(const EngineGrid& heights, const Grid& source, Size tiles);

/// Returns the source's cells that affect some cells of the engine's grid.
Rect sourceCellsOf(const EngineGrid& engine, const Grid& source, Rect cells);

/// Resamples values that have no voids onto these cells of the engine's grid, as floats. Cells that `values` lacks
/// count as 0.
SpillableRaster resampledFor(const EngineGrid& engine, const Grid& source, Rect cells, const SpillableRaster& values,
                             std::optional<Filter> filter, const std::shared_ptr<SpillPool>& spillPool);

/// Throws UsageError for a range of greys that the engine would clamp.
void checkEngineTakesRelief(Preset preset, Range greys);

/// Unreal imports a set of tiles as one landscape, by setting them side by side with no overlap.
inline bool importsWhole(const OutputSettings& output) { return output.preset == Preset::unreal; }
inline bool sharesBorders(const OutputSettings& output) { return output.sharedBorders && !importsWhole(output); }

inline bool isSouthFirst(const OutputSettings& output) { return output.preset == Preset::unity && !output.map; }

/// Returns the engine's heightmap extensions, separated by spaces, with the usual one first.
std::string_view extensionsFor(Preset preset);

/// Returns the numbers for one file of `size` samples. `range` is that of its greys, or else of its heights.
EngineNumbers engineNumbersFor(Preset preset, double cell, Size size, Range range);

}  // namespace heightstack
