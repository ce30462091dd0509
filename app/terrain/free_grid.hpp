// The grid of terrain that is nowhere on the Earth.
#pragma once

#include "app/terrain/grid_spec.hpp"

namespace heightstack {

inline constexpr double defaultExtent = 4096;

/// Square cells, or the ground that the lowest layer with a sidecar covers. Throws UsageError.
Grid freeGridOf(const GridSettings& settings, std::span<const GridLayer> layers);

/// The nearest whole cells. Throws UsageError if they are too many.
Size gridSizeOf(double width, double height);

}  // namespace heightstack
