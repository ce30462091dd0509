// buildTerrain on the GPU: tiling and stores. What happens to a cell is in kernels/cell.
#include <array>
#include <type_traits>

#include "kernels/cuda/lanes.cuh"
#include "kernels/cuda/launch.hpp"
#include "kernels/cuda/status.hpp"
#include "kernels/cuda/tiles.hpp"

namespace heightstack::gpu {
namespace {

#include "kernels/cell/cell.inl"

HEIGHTSTACK_CELL void copyBatch(const float* source, float* target) {
  HEIGHTSTACK_UNROLL
  for (int i = 0; i < batchCells / 4; ++i)
    reinterpret_cast<float4*>(target)[i] = reinterpret_cast<const float4*>(source)[i];
}

/// Loads the heights under the job's run of layers, at columns [first, end) of a batch.
HEIGHTSTACK_CELL void startBatch(const TerrainJob& job, Batch batch, int first, int end, float* heights) {
  BatchValues values{};
  if (job.beneath.data) {
    const float* beneath = job.beneath.at(batch.column, batch.row);
    if (first <= 0 && end >= batchCells && reinterpret_cast<std::uintptr_t>(beneath) % sizeof(float4) == 0) {
      return copyBatch(beneath, heights);
    }
    HEIGHTSTACK_UNROLL
    for (int i = 0; i < batchCells; ++i) values[i] = i >= first && i < end ? beneath[i] : 0;
  }
  HEIGHTSTACK_UNROLL
  for (int i = 0; i < batchCells; ++i) heights[i] = values[i];
}

/// Puts one batch of heights into the tile's row, which starts at column `left`, with voids off the grid.
template <Scope Widest, class Layout>
HEIGHTSTACK_CELL void compositeBatch(const TerrainJob& job, Layout layout, Rect needed, int left, int row,
                                     float* heights) {
  const Rect cells = needed.within({left, row, left + tileColumns, row + 1});
  Batch batch{left + static_cast<int>(threadIdx.x) * batchCells, row};
  const int first = needed.left - batch.column;
  const int end = !cells.empty() && first < batchCells ? needed.right - batch.column : 0;
  // Where layers may be skipped, a warp works as one. Its idle lanes repeat the work on a batch that is needed.
  if (Widest >= Scope::sampled ? !cells.empty() : end > 0) {
    startBatch(job, batch, first, end, heights);
    if (end <= 0) batch.column = cells.left / batchCells * batchCells;
    // A direct layer works on the heights more than it loads. Otherwise the registers are better spent on loads.
    constexpr bool inRegisters = Widest == Scope::direct;
    alignas(float4) BatchValues held;
    if (inRegisters) copyBatch(heights, held);
    Block block{batch, inRegisters ? held : heights, cells, left, end <= 0};
    composite<Widest>(layout, job, block);
    if (inRegisters) copyBatch(held, heights);
  }
  for (int i = max(end, 0); i < batchCells; ++i) heights[i] = voidHeight;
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

template <Scope Widest, class Layout>
__global__ void __launch_bounds__(warpLanes* tileRows, blocksAtOnce<Widest>)
    buildTerrain(const __grid_constant__ TerrainJob job, const Layout layout, const __grid_constant__ Tiles tiles) {
  __shared__ alignas(16) float tile[tileRows][tileColumns];
  __shared__ float2 staged[tileRows][3 * warpLanes];
  const int lane = threadIdx.x;
  const int warp = threadIdx.y;
  const int left = tiles.left + blockIdx.x * tiles.written.width;
  const int top = job.rect.top + (blockIdx.z * gridDim.y + blockIdx.y) * tiles.written.height;

  // Each thread composites one batch of the tile, halo included.
  compositeBatch<Widest>(job, layout, tiles.needed, left - tiles.halo.width, top - tiles.halo.height + warp,
                         &tile[warp][lane * batchCells]);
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

template <class Layout>
void launch(const TerrainJob& job, Layout layout, cudaStream_t stream) {
  constexpr std::array kernels{buildTerrain<Scope::sums, Layout>, buildTerrain<Scope::direct, Layout>,
                               buildTerrain<Scope::sampled, Layout>, buildTerrain<Scope::any, Layout>};
  const auto [tiles, scope, blocks, idleSharedBytes] = launchFor(job);
  kernels[static_cast<int>(scope)]<<<blocks, dim3(warpLanes, tileRows), idleSharedBytes, stream>>>(job, layout, tiles);
}

}  // namespace

void launchBuildTerrain(const TerrainJob& job, cudaStream_t stream) {
  if (job.rect.empty()) return;
  if (job.layout == Layout::table) {
    launch(job, TableLayout{}, stream);
  } else {
    launch(job, ArrayLayout{job.array}, stream);
  }
  checkCuda(cudaGetLastError(), "start buildTerrain");
}

cudaError_t checkKernelsLoad() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, buildTerrain<Scope::sums, TableLayout>);
}

}  // namespace heightstack::gpu
