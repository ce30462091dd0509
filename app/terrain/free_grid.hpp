// A grid with no CRS.
#pragma once

#include "app/terrain/grid_spec.hpp"

namespace heightstack {

inline constexpr double defaultExtent = 4096;

/// Returns a grid of square cells, or one over the ground that the lowest layer with a sidecar covers. Throws
/// UsageError.
Grid gridWithoutCrsOf(const GridSettings& settings, std::span<const GridLayer> layers);

/// Rounds a size to whole cells. Throws UsageError if they are too many.
Size gridSizeOf(double width, double height);

}  // namespace heightstack
