// The steps of operators that work on the whole grid. Each is plain data here, and a `runCell` in grid_kernels.inl.
#pragma once

#include <variant>

#include "app/operators/erosion/steps.hpp"
#include "app/operators/materials.hpp"
#include "app/operators/water/descent.hpp"

namespace heightstack {

/// Reads a map at listed cells. The lists and the target are maps of one row.
struct GatherCells {
  MapView source;
  MapView columns;
  MapView rows;
  MapTarget target;
};

using GridKernel = std::variant<FindDescents, Resample, RefineSoil, StartRunoff, ShareRunoff, MoveRunoff, FinishSoil,
                                StartScree, SlideScree, FinishScree, GatherCells, MixMaterials>;

/// Runs a step for each of some cells. On CUDA it returns before it is done.
void launchOnCpu(MapPool& pool, Rect cells, const GridKernel& kernel);
void launchOnGpu(MapPool& pool, Rect cells, const GridKernel& kernel);
inline void launch(MapPool& pool, Rect cells, const GridKernel& kernel) {
#if HEIGHTSTACK_HAS_CUDA
  if (pool.backend().stream() != nullptr) return launchOnGpu(pool, cells, kernel);
#endif
  launchOnCpu(pool, cells, kernel);
}

}  // namespace heightstack
