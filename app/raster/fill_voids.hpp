#pragma once

#include "app/raster/spillable_raster.hpp"

namespace heightstack {

/// Fills each void smoothly from its rim, within the range of the existing heights. The raster must hold the whole grid
/// as floats, and at least one of them must not be a void.
void fillVoids(const SpillableRaster& heights);

}  // namespace heightstack
