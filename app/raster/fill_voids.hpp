#pragma once

#include "app/raster/raster.hpp"

namespace heightstack {

/// Stretches a smooth membrane over each void from its rim, within the range of the heights that are there.
/// The raster holds floats, at least one of which is no void.
void fillVoids(const Raster& heights);

}  // namespace heightstack
