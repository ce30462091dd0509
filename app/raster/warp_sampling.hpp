// A raster's values at arbitrary places, in vector instructions.
#pragma once

#include "app/raster/georeference.hpp"
#include "kernels/layer.hpp"

namespace heightstack {

/// How many cells around a source this may read. Those that are off the raster must be voids.
inline constexpr int samplingBorder = 3;

/// Places count from the source's first sample. All three arrays have room for a multiple of 16 floats.
struct Places {
  const float* x;
  const float* y;
  int count;
};

/// An average is over a box of `span` cells around each place.
void resampleAt(const Rows& source, const Places& places, Filter filter, Point span, float* values);

/// Gives the mean of whatever heights each box has, and the share of the box that has them.
void averageWithShares(const Rows& source, const Places& places, Point span, float* values, float* shares);

}  // namespace heightstack
