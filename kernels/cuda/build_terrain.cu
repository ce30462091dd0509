// buildTerrain on the GPU: tiling and stores. What happens to a cell is in kernels/cell.
#include <type_traits>

#include "kernels/cuda/lanes.cuh"
#include "kernels/cuda/launch.hpp"
#include "kernels/cuda/status.hpp"
#include "kernels/cuda/tiles.hpp"

namespace heightstack::gpu {
namespace {

#include "kernels/cell/cell.inl"

/// Puts one batch of heights into the tile, with voids off the grid.
template <class Layout>
HEIGHTSTACK_CELL void compositeBatch(const TerrainJob& job, Layout layout, Rect needed, Batch batch, float* heights) {
  const int first = needed.left - batch.column;
  const int end =
      batch.row >= needed.top && batch.row < needed.bottom && first < batchCells ? needed.right - batch.column : 0;
  HEIGHTSTACK_UNROLL
  for (int i = 0; i < batchCells; ++i) heights[i] = end > 0 ? 0 : voidHeight;
  if (end <= 0) return;
  if (job.beneath.data) {
    const float* beneath = job.beneath.at(batch.column, batch.row);
    BatchValues values;
    HEIGHTSTACK_UNROLL
    for (int i = 0; i < batchCells; ++i) values[i] = i >= first && i < end ? beneath[i] : 0;
    HEIGHTSTACK_UNROLL
    for (int i = 0; i < batchCells; ++i) heights[i] = values[i];
  }
  Block block{batch, heights};
  composite(layout, job.layers, job.layerCount, block);
  for (int i = end; i < batchCells; ++i) heights[i] = voidHeight;
}

/// Stores the vertices of lanes [first, end). Neighbours lie 24 bytes apart, so a warp passes them through shared
/// memory, and stores whole lines.
HEIGHTSTACK_CELL void storeVertices(const Vertex& vertex, float2* staged, float6* target, int first, int end) {
  const int lane = threadIdx.x;
  staged[3 * lane] = {vertex.x, vertex.y};
  staged[3 * lane + 1] = {vertex.z, vertex.normalX};
  staged[3 * lane + 2] = {vertex.normalY, vertex.normalZ};
  __syncwarp();
  HEIGHTSTACK_UNROLL
  for (int part = 0; part < 3; ++part) {
    const int i = part * warpLanes + lane;
    if (i >= 3 * first && i < 3 * end) reinterpret_cast<float2*>(target)[i] = staged[i];
  }
  __syncwarp();
}

template <class Layout>
__global__ void __launch_bounds__(warpLanes* tileRows, blocksAtOnce)
    buildTerrain(const __grid_constant__ TerrainJob job, const Layout layout, const __grid_constant__ Tiles tiles) {
  __shared__ alignas(16) float tile[tileRows][tileColumns];
  __shared__ float2 staged[tileRows][3 * warpLanes];
  const int lane = threadIdx.x;
  const int warp = threadIdx.y;
  const int left = tiles.left + blockIdx.x * tiles.written.width;
  const int top = job.rect.top + (blockIdx.z * gridDim.y + blockIdx.y) * tiles.written.height;

  // Each thread composites one batch of the tile, halo included.
  const Batch batch{left - tiles.halo.width + lane * batchCells, top - tiles.halo.height + warp};
  compositeBatch(job, layout, tiles.needed, batch, &tile[warp][lane * batchCells]);
  __syncthreads();

  // Each warp then walks down a strip of it, a cell to a lane.
  const int column = left + warp * warpLanes;
  const int firstLane = job.rect.left - column;
  const int endLane = min(left + tiles.written.width, job.rect.right) - column;
  const int rows = min(tiles.written.height, job.rect.bottom - top);
  if (endLane <= 0) return;
  const float* here = &tile[tiles.halo.height][tiles.halo.width + warp * warpLanes + min(lane, endLane - 1)];
  if (job.heights.data && lane >= firstLane && lane < endLane) {
    for (int y = 0; y < rows; ++y) *job.heights.at(column + lane, top + y) = canonical(here[y * tileColumns]);
  }
  if (!job.vertices.data) return;
  float6* target = job.vertices.at(column, top);
  HEIGHTSTACK_ROLLED
  for (int y = 0; y < rows; ++y, here += tileColumns, target += job.vertices.pitch) {
    const Vertex vertex = vertexAt(tiles.spacing, column + lane, top + y, here - tileColumns, here, here + tileColumns);
    storeVertices(vertex, staged[warp], target, firstLane, endLane);
  }
}

}  // namespace

void launchBuildTerrain(const TerrainJob& job, cudaStream_t stream) {
  if (job.rect.empty()) return;
  const auto [tiles, blocks, idleSharedBytes] = launchFor(job);
  const dim3 threads(warpLanes, tileRows);
  if (job.layout == Layout::table) {
    buildTerrain<<<blocks, threads, idleSharedBytes, stream>>>(job, TableLayout{}, tiles);
  } else {
    buildTerrain<<<blocks, threads, idleSharedBytes, stream>>>(job, ArrayLayout{job.array}, tiles);
  }
  checkCuda(cudaGetLastError(), "start buildTerrain");
}

cudaError_t checkKernelsLoad() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, buildTerrain<TableLayout>);
}

}  // namespace heightstack::gpu
