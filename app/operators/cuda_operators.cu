// Operators on the GPU: a thread takes a few rows of one column.
#include <type_traits>

#include "app/operators/operators.hpp"
#include "kernels/cuda/lanes.cuh"
#include "kernels/cuda/status.hpp"

#define HEIGHTSTACK_UNROLL_SOME _Pragma("unroll 8")

namespace heightstack::gpu::operators {

HEIGHTSTACK_CELL void storeMap(const MapTarget& target, int column, int row, float value) {
  *target.field.at(column, row) = value;
}
HEIGHTSTACK_CELL float loadInside(const float* row, int first, int /*count*/) { return __ldg(row + first); }
HEIGHTSTACK_CELL float loadStrided(const float* row, int first, int /*stride*/, int /*count*/) {
  return __ldg(row + first);
}
HEIGHTSTACK_CELL int firstLaneOf(float value) { return static_cast<int>(value); }

constexpr int blockColumns = 128;

template <class Kernel>
__global__ void __launch_bounds__(blockColumns)
    forEachCellOf(const __grid_constant__ Kernel kernel, Rect cells, int rows) {
  const int column = (cells.left & -warpLanes) + blockIdx.x * blockColumns + threadIdx.x;
  const int top = cells.top + blockIdx.y * rows;
  if (column < cells.left || column >= cells.right) return;
  for (int row = top; row < min(top + rows, cells.bottom); ++row) kernel(column, row);
}

class Launcher {
 public:
  explicit Launcher(MapPool& pool) : pool_(&pool) {}

  MapPool& pool() const { return *pool_; }

  template <class Kernel>
  void forEachCell(Rect cells, const Kernel& kernel) const {
    if (cells.empty()) return;
    // Rows that follow each other share their neighbours through the L1 cache, where there are blocks to spare.
    constexpr int enoughBlocks = 16384;
    const int across = divideUp(cells.right - (cells.left & -warpLanes), blockColumns);
    const int rows = std::clamp(cells.size().height / divideUp(enoughBlocks, across), 1, 16);
    const dim3 blocks(across, divideUp(cells.size().height, rows));
    forEachCellOf<<<blocks, blockColumns, 0, pool_->backend().stream()>>>(kernel, cells, rows);
    checkCuda(cudaGetLastError(), "start an operator");
  }

 private:
  MapPool* pool_;
};

#include "app/operators/kernels.inl"

}  // namespace heightstack::gpu::operators

void heightstack::runOperatorOnGpu(const AnyOperator& any, const OperatorJob& job, MapPool& pool) {
  gpu::operators::Launcher launcher(pool);
  visitOperator(gpu::operators::RunOperator{&job, &launcher}, any);
}
