// Operators that have a halo, on the GPU.
#include "app/operators/cuda_launcher.cuh"
#include "app/operators/operators.hpp"

namespace heightstack::gpu::operators {

#include "app/operators/kernels.inl"

}  // namespace heightstack::gpu::operators

void heightstack::runOperatorOnGpu(const AnyOperator& any, const OperatorJob& job, MapPool& pool) {
  gpu::operators::Launcher launcher(pool);
  visitOperator(gpu::operators::RunOperator{&job, &launcher}, any);
}
