// Finds large numbers that a file uses for voids without declaring them, such as 999999 and 2147483647.
#pragma once

#include <vector>

#include "app/raster/reader.hpp"

namespace heightstack {

/// No fill value is nearer to zero than this.
inline constexpr float leastFillMagnitude = 50'000;

/// Reads the whole raster. Its highest or lowest value is a fill if it lies beyond that magnitude, occurs more than
/// once, and is farther from every other value than half its own size. The same then goes for the next value.
std::vector<float> fillValuesIn(RasterReader& reader);

}  // namespace heightstack
