#pragma once

#include <optional>

#include "app/raster/spillable_raster.hpp"

namespace heightstack {

/// Exactly, of those floats that are finite. Of an even number it is the mean of the middle two.
std::optional<double> medianOf(const SpillableRaster& values);

}  // namespace heightstack
