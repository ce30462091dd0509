#pragma once

#include "app/raster/spillable_raster.hpp"

namespace heightstack {

/// Stretches a smooth membrane over each void from its rim, within the range of the heights that are there.
/// The sheet holds the whole grid's floats, at least one of which is no void.
void fillVoids(const SpillableRaster& heights);

}  // namespace heightstack
