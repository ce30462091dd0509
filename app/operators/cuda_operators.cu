// Operators on the GPU: a thread takes a few cells of a few rows.
#include <type_traits>

#include "app/operators/operators.hpp"
#include "kernels/cuda/lanes.cuh"
#include "kernels/cuda/status.hpp"

#define HEIGHTSTACK_UNROLL_SOME _Pragma("unroll 4")

namespace heightstack::gpu::operators {

HEIGHTSTACK_CELL void storeMap(const MapTarget& target, int column, int row, float value) {
  *target.field.at(column, row) = value;
}
template <int Count>
HEIGHTSTACK_CELL float loadInside(const float* first, int /*left*/) {
  return __ldg(first);
}
template <int Count>
HEIGHTSTACK_CELL void storeInside(float* first, int /*left*/, float value) {
  *first = value;
}
HEIGHTSTACK_CELL float loadStrided(const float* row, int first, int /*stride*/, int /*count*/) {
  return __ldg(row + first);
}
HEIGHTSTACK_CELL int firstLaneOf(float value) { return static_cast<int>(value); }

constexpr int vectorStep = warpLanes;
constexpr int blockWarps = 4;

template <class Kernel>
constexpr int columnsPerWarp = TakesBatches<Kernel> ? batchVectors * warpLanes : warpLanes;

/// The warps of a block take neighbouring rows, which share the rows around them through the L1 cache.
template <class Kernel>
__global__ void __launch_bounds__(warpLanes* blockWarps)
    forEachCellOf(const __grid_constant__ Kernel kernel, Rect cells, int rows) {
  const int left = (cells.left & -warpLanes) + static_cast<int>(blockIdx.x) * columnsPerWarp<Kernel>;
  const int column = left + static_cast<int>(threadIdx.x);
  const int top = cells.top + static_cast<int>(blockIdx.y) * rows;
  const int count = min(rows, cells.bottom - top);
  for (int n = static_cast<int>(threadIdx.y); n < count; n += blockWarps) {
    if constexpr (!TakesBatches<Kernel>) {
      if (column >= cells.left && column < cells.right) kernel(column, top + n);
    } else if (left >= cells.left && left + columnsPerWarp<Kernel> <= cells.right) {
      kernel.template batch<batchVectors>(column, top + n);
    } else {
      HEIGHTSTACK_ROLLED
      for (int x = column; x < column + columnsPerWarp<Kernel>; x += vectorStep) {
        if (x >= cells.left && x < cells.right) kernel.template batch<1>(x, top + n);
      }
    }
  }
}

class Launcher {
 public:
  explicit Launcher(MapPool& pool) : pool_(&pool) {}

  MapPool& pool() const { return *pool_; }

  template <class Kernel>
  void forEachCell(Rect cells, const Kernel& kernel) const {
    if (cells.empty()) return;
    constexpr int enoughBlocks = 16384;
    constexpr int mostRows = 32;
    const int across = divideUp(cells.right - (cells.left & -warpLanes), columnsPerWarp<Kernel>);
    const int rows =
        std::clamp(roundUp(cells.size().height / divideUp(enoughBlocks, across), blockWarps), blockWarps, mostRows);
    const dim3 blocks(across, divideUp(cells.size().height, rows));
    forEachCellOf<<<blocks, dim3(warpLanes, blockWarps), 0, pool_->backend().stream()>>>(kernel, cells, rows);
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
