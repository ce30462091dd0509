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

/// The source's cells that bear on some of the engine's.
Rect sourceCellsOf(const EngineGrid& engine, const Grid& source, Rect cells);

/// Those cells of the engine's grid, as floats, from values that have no voids. Any that the sheet lacks are 0.
SpillableRaster resampledFor(const EngineGrid& engine, const Grid& source, Rect cells, const SpillableRaster& values,
                             std::optional<Filter> filter, const std::shared_ptr<SpillPool>& spillPool);

/// Throws UsageError for a range of greys that the engine would clamp.
void checkEngineTakesRelief(Preset preset, Range greys);

/// Unreal imports a set of tiles as one landscape, by setting them side by side with no overlap.
inline bool importsWhole(const OutputSettings& output) { return output.preset == Preset::unreal; }
inline bool sharesBorders(const OutputSettings& output) { return output.sharedBorders && !importsWhole(output); }

inline bool isSouthFirst(const OutputSettings& output) { return output.preset == Preset::unity && !output.map; }

/// Those of heightmaps, with spaces between, and the usual one first.
std::string_view extensionsFor(Preset preset);

/// Of one file of `size` samples. `range` is that of its greys, or else of its heights.
EngineNumbers engineNumbersFor(Preset preset, double cell, Size size, Range range);

}  // namespace heightstack
