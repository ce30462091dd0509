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
HEIGHTSTACK_CELL void compositeBatch(const TerrainJob& job, Layout layout, Rect needed, Batch batch, float* target) {
  const int first = needed.left - batch.column;
  const int end =
      batch.row >= needed.top && batch.row < needed.bottom && first < batchCells ? needed.right - batch.column : 0;
  Block block{batch};
  if (end > 0 && job.beneath.data) {
    HEIGHTSTACK_UNROLL
    for (int i = 0; i < batchCells; ++i) {
      if (i >= first && i < end) block.values[i] = *job.beneath.at(batch.column + i, batch.row);
    }
  }
  if (end > 0) composite(layout, job.layers, job.layerCount, block);
  HEIGHTSTACK_UNROLL
  for (int i = 0; i < batchCells; ++i) target[i] = i < end ? block.values[i] : voidHeight;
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
__global__ void __launch_bounds__(maxBlockThreads)
    buildTerrain(const __grid_constant__ TerrainJob job, const Layout layout, const __grid_constant__ Tiles tiles) {
  extern __shared__ float4 shared[];
  float* const tile = reinterpret_cast<float*>(shared);
  const int lane = threadIdx.x;
  const int left = tiles.left + blockIdx.x * tiles.written.width;
  const int top = job.rect.top + (blockIdx.z * gridDim.y + blockIdx.y) * tiles.written.height;

  // Each thread composites one batch of the tile, halo included.
  const int x = (threadIdx.y * warpLanes + lane) * batchCells;
  const int y = threadIdx.z;
  const Batch batch{left - tiles.halo.width + x, top - tiles.halo.height + y};
  compositeBatch(job, layout, tiles.needed, batch, tile + y * tiles.pitch + x);
  __syncthreads();

  // Each warp then walks down a strip of it, a cell to a lane.
  const int warp = threadIdx.z * blockDim.y + threadIdx.y;
  const int column = left + warp * warpLanes;
  const int firstLane = job.rect.left - column;
  const int endLane = min(left + tiles.written.width, job.rect.right) - column;
  const int bottom = min(top + tiles.written.height, job.rect.bottom);
  if (endLane <= 0) return;
  const float* here =
      tile + tiles.halo.height * tiles.pitch + tiles.halo.width + warp * warpLanes + min(lane, endLane - 1);
  if (job.heights.data && lane >= firstLane && lane < endLane) {
    for (int row = top; row < bottom; ++row)
      *job.heights.at(column + lane, row) = canonical(here[(row - top) * tiles.pitch]);
  }
  if (!job.vertices.data) return;
  float2* const staged = reinterpret_cast<float2*>(tile + tileRows * tiles.pitch) + warp * 3 * warpLanes;
  float6* target = job.vertices.at(column, top);
  HEIGHTSTACK_ROLLED
  for (int row = top; row < bottom; ++row, here += tiles.pitch, target += job.vertices.pitch) {
    const Vertex vertex = vertexAt(tiles.spacing, column + lane, row, here - tiles.pitch, here, here + tiles.pitch);
    storeVertices(vertex, staged, target, firstLane, endLane);
  }
}

}  // namespace

void launchBuildTerrain(const TerrainJob& job, cudaStream_t stream) {
  if (job.rect.empty()) return;
  const Launch launch = launchFor(job);
  if (job.layout == Layout::table) {
    buildTerrain<<<launch.blocks, launch.threads, launch.sharedBytes, stream>>>(job, TableLayout{}, launch.tiles);
  } else {
    buildTerrain<<<launch.blocks, launch.threads, launch.sharedBytes, stream>>>(job, ArrayLayout{job.array},
                                                                                launch.tiles);
  }
  checkCuda(cudaGetLastError(), "start buildTerrain");
}

cudaError_t checkKernelsLoad() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, buildTerrain<TableLayout>);
}

}  // namespace heightstack::gpu
