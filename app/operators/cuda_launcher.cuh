// What kernels.inl needs of the GPU, where a thread takes a few cells of a few rows.
#pragma once

#include <type_traits>

#include "app/operators/map_pool.hpp"
#include "kernels/cuda/lanes.cuh"
#include "kernels/cuda/status.hpp"

#define HEIGHTSTACK_UNROLL_SOME _Pragma("unroll 4")

namespace heightstack::gpu::operators {

HEIGHTSTACK_CELL void storeMap(const MapTarget& target, int column, int row, float value) {
  *target.field.at(column, row) = value;
}
template <int Count>
HEIGHTSTACK_CELL float loadInside(const float* first, int /*left*/) {
  return *first;
}
template <int Count>
HEIGHTSTACK_CELL void storeInside(float* first, int /*left*/, float value) {
  *first = value;
}
HEIGHTSTACK_CELL float loadStrided(const float* row, int first, int /*stride*/, int /*count*/) { return row[first]; }
HEIGHTSTACK_CELL int firstLaneOf(float value) { return static_cast<int>(value); }

class Spread {
 public:
  HEIGHTSTACK_CELL Spread(const float* row, float index, int /*count*/) : first_(row + firstLaneOf(index)) {}
  HEIGHTSTACK_CELL float operator[](int n) const { return first_[n]; }

 private:
  const float* first_;
};

constexpr int vectorStep = warpLanes;
constexpr int blockWarps = 4;

template <class Kernel>
constexpr int vectorsOf = TakesBatches<Kernel> ? batchVectors : 1;
template <class Kernel>
  requires(Kernel::gpuBatchVectors > 0)
constexpr int vectorsOf<Kernel> = Kernel::gpuBatchVectors;
/// A kernel may limit its registers by asking for so many blocks on each multiprocessor.
template <class Kernel>
constexpr int blocksOf = 0;
template <class Kernel>
  requires(Kernel::gpuBlocks > 0)
constexpr int blocksOf<Kernel> = Kernel::gpuBlocks;
template <class Kernel>
constexpr int columnsPerWarp = vectorsOf<Kernel> * warpLanes;

/// The warps of a block take neighbouring rows, which share the rows around them through the L1 cache.
template <class Kernel>
__global__ void __launch_bounds__(warpLanes* blockWarps, blocksOf<Kernel>)
    forEachCellOf(const __grid_constant__ Kernel kernel, Rect cells, int rows) {
  const int left = (cells.left & -warpLanes) + static_cast<int>(blockIdx.x) * columnsPerWarp<Kernel>;
  const int column = left + static_cast<int>(threadIdx.x);
  const int top = cells.top + static_cast<int>(blockIdx.y) * rows;
  const int count = min(rows, cells.bottom - top);
  for (int n = static_cast<int>(threadIdx.y); n < count; n += blockWarps) {
    if constexpr (!TakesBatches<Kernel>) {
      if (column >= cells.left && column < cells.right) kernel(column, top + n);
    } else if (left >= cells.left && left + columnsPerWarp<Kernel> <= cells.right) {
      kernel.template batch<vectorsOf<Kernel>>(column, top + n);
    } else {
      HEIGHTSTACK_ROLLED
      for (int x = column; x < column + columnsPerWarp<Kernel>; x += vectorStep) {
        if (x >= cells.left && x < cells.right) kernel.template batch<1>(x, top + n);
      }
    }
  }
}

constexpr int tileColumns = batchVectors * warpLanes;
/// Every GPU gives a block so much shared memory. Smaller tiles spend more on their halos.
constexpr int scratchFloats = 12 << 10;
constexpr int teamWarps = 8;
constexpr int teamsPerProcessor = 4;
constexpr int teamThreads = teamWarps * warpLanes;

/// The threads of a block, with its shared memory.
struct TileTeam {
  float* scratch;

  /// There must be no more columns than threads, besides those of one batch.
  template <class Kernel>
  HEIGHTSTACK_CELL void forEachCell(Rect cells, const Kernel& kernel) const {
    const int thread = static_cast<int>(threadIdx.x);
    // Warps take one aligned batch of each row, if there is one. A thread then keeps to one of the other columns.
    const int batchLeft = (cells.left + warpLanes - 1) & -warpLanes;
    const int batched = TakesBatches<Kernel> && batchLeft + tileColumns <= cells.right ? tileColumns : 0;
    if constexpr (TakesBatches<Kernel>) {
      for (int row = cells.top + thread / warpLanes; batched > 0 && row < cells.bottom; row += teamWarps)
        kernel.template batch<batchVectors>(batchLeft + thread % warpLanes, row);
    }
    const int others = cells.right - cells.left - batched;
    // The last warps had the fewest batches, so they go first.
    const int turn = teamThreads - 1 - thread;
    if (const int step = others > 0 ? teamThreads / others : 0; turn < step * others) {
      int column = cells.left + turn % others;
      if (column >= batchLeft) column += batched;
      for (int row = cells.top + turn / others; row < cells.bottom; row += step) {
        if constexpr (TakesBatches<Kernel>) {
          kernel.template batch<1>(column, row);
        } else {
          kernel(column, row);
        }
      }
    }
    __syncthreads();
  }

  HEIGHTSTACK_CELL bool hasVoid(const float* values, int count) const {
    bool found = false;
    for (int i = static_cast<int>(threadIdx.x); i < count; i += teamThreads) found |= isVoid(values[i]);
    return __syncthreads_or(found) != 0;
  }
};

template <class Kernel>
__global__ void __launch_bounds__(teamThreads, teamsPerProcessor)
    forEachTileOf(const __grid_constant__ Kernel kernel, Rect cells, int rows) {
  __shared__ float scratch[scratchFloats];
  const int left = (cells.left & -warpLanes) + static_cast<int>(blockIdx.x) * tileColumns;
  const int top = cells.top + static_cast<int>(blockIdx.y) * rows;
  kernel(cells.within({left, top, left + tileColumns, top + rows}), TileTeam{scratch});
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

  template <class Kernel>
  void forEachTile(Rect cells, int mostRows, const Kernel& kernel) const {
    if (cells.empty()) return;
    const int rows = mostRows > teamWarps ? mostRows / teamWarps * teamWarps : mostRows;
    const dim3 blocks(divideUp(cells.right - (cells.left & -warpLanes), tileColumns),
                      divideUp(cells.size().height, rows));
    forEachTileOf<<<blocks, teamThreads, 0, pool_->backend().stream()>>>(kernel, cells, rows);
    checkCuda(cudaGetLastError(), "start an operator");
  }

 private:
  MapPool* pool_;
};

}  // namespace heightstack::gpu::operators
