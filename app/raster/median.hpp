#pragma once

#include <optional>

#include "app/raster/spillable_raster.hpp"

namespace heightstack {

/// Returns the exact median of the finite floats. For an even count it is the mean of the middle two.
std::optional<double> medianOf(const SpillableRaster& values);

}  // namespace heightstack
