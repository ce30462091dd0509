// A raster's values at arbitrary places, in vector instructions.
#pragma once

#include "app/raster/georeference.hpp"
#include "kernels/samples.hpp"

namespace heightstack {

/// How many cells around a source these may read. Those that are off the raster must be voids.
inline constexpr int samplingBorder = 3;

/// Places count from the source's first sample. All three arrays have room for a multiple of 16 floats.
struct Places {
  const float* x;
  const float* y;
  int count;
};

void interpolateAt(const Rows& source, const Places& places, float* values);

/// The mean over a box of `span` cells around each place, weighted by area.
void averageAt(const Rows& source, const Places& places, Point span, float* values);

}  // namespace heightstack
