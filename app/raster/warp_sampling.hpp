// Samples a raster at arbitrary points with vector instructions.
#pragma once

#include "app/raster/georeference.hpp"
#include "kernels/layer.hpp"

namespace heightstack {

/// Sampling may read this many cells around a source. Those that are off the raster must be voids.
inline constexpr int samplingBorder = 3;

/// Positions count from the source's first sample. The input and output arrays must be padded to a multiple of 16
/// floats.
struct Places {
  const float* x;
  const float* y;
  int count;
};

/// Samples the source at each position. Filter::average takes a box of `span` cells around it.
void resampleAt(const Rows& source, const Places& places, Filter filter, Point span, float* values);

/// Gives the mean of whatever heights each box has, and the share of the box that has them.
void averageWithShares(const Rows& source, const Places& places, Point span, float* values, float* shares);

}  // namespace heightstack
