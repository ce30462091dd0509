// The steps of operators that work on the whole grid, on the GPU.
#include "app/operators/cuda_launcher.cuh"
#include "app/operators/grid_kernels.hpp"

namespace heightstack::gpu::operators {

#include "app/operators/grid_kernels.inl"

}  // namespace heightstack::gpu::operators

void heightstack::launchOnGpu(MapPool& pool, Rect cells, const GridKernel& kernel) {
  std::visit(gpu::operators::LaunchKernel{gpu::operators::Launcher(pool), cells}, kernel);
}
