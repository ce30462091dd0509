#pragma once

#include "app/raster/spillable_raster.hpp"

namespace heightstack {

/// Replaces each float with its exact distance from the rim of the voids, which is 0 at a void and beside one.
/// Distances are in columns, and a row counts as `aspect` of them. At least one sample must be a void.
void measureFromRim(const SpillableRaster& samples, double aspect);

}  // namespace heightstack
