// Ground worn by water, and ground collapsed into scree. Both have the same bits on any back end, and within any budget
// of memory. They throw OutOfMemory or Cancelled.
#pragma once

#include <optional>

#include "app/operators/stored_map.hpp"

namespace heightstack {

/// filters/erode.inl says what each of these means, and has their defaults.
struct ErosionSettings {
  double strength;
  std::optional<double> size;
  double deposition;
  double hardness;
  std::optional<double> seaLevel;
  int seed;
};

WholeMaps erode(const WholeGround& ground, const ErosionSettings& settings, const ComputeContext& context);

/// Lets all that is steeper than so many degrees slide, and keeps the volume.
SpillableRaster collapseSlopes(const WholeGround& ground, double degrees, const ComputeContext& context);

}  // namespace heightstack
