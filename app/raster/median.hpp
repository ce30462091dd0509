#pragma once

#include <optional>

#include "app/raster/sheet.hpp"

namespace heightstack {

/// Exactly, of those floats that are finite. Of an even number it is the mean of the middle two.
std::optional<double> medianOf(const Sheet& values);

}  // namespace heightstack
