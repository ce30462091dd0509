// The loops over the cells of paint, which lives in host memory. Each runs on the calling thread.
#pragma once

#include "app/operators/map_pool.hpp"
#include "kernels/layer.hpp"

namespace heightstack {

/// Takes each cell of the target from the source by a cubic. Positions count from the anchor.
struct CubicWarp {
  MapView source;
  MapTarget target;
  Cell anchor;
  Linear x, y;
};

/// One touch of a brush, which is round, or for a ramp long with round ends. Each cell moves by its weight times
/// `aim + rise * along + noise - current`.
struct Dab {
  MapView paint;    ///< The paint before the dab.
  MapView current;  ///< What is to be brought to the aim. With no cells, that is zero.
  MapTarget target;
  Cell anchor;
  Linear along, across;  ///< A cell's position from the dab's start, in radii.
  float length = 0;
  float perSoftness = 1;
  float strength = 1;
  float aim = 0;
  float rise = 0;
  float noise = 0;        ///< The noise's height.
  Linear noiseX, noiseY;  ///< A cell's position, in the noise's wavelengths.
  float snap = 0;         ///< Paint that comes so near to the aim takes it.
};

void runOnHost(const CubicWarp& warp);
void runOnHost(const Dab& dab);

}  // namespace heightstack
