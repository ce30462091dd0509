// How a job is cut into tiles on the GPU. A block composites one tile, and writes all of it but the halo.
#pragma once

#include <vector_types.h>

#include <cstddef>

#include "kernels/job.hpp"
#include "kernels/tiling.hpp"

namespace heightstack::gpu {

inline constexpr int warpLanes = 32;
inline constexpr int batchCells = rowAlignment;
/// A warp composites one row of a tile, and then writes one strip of 32 columns.
inline constexpr int tileColumns = warpLanes * batchCells;
inline constexpr int tileRows = tileColumns / warpLanes;
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 750
inline constexpr int mostBlocksAtOnce =
    4;  // Turing holds 1024 threads in a multiprocessor, and later GPUs 1536 or more.
#else
inline constexpr int mostBlocksAtOnce = 6;
#endif
/// A sum keeps many loads in flight in 80 registers a thread, and one spilled register costs it 2% of its speed.
/// A direct layer has only its own loads in flight, and makes up for that with twice the threads.
template <Scope Widest>
inline constexpr int blocksAtOnce = Widest == Scope::direct ? mostBlocksAtOnce : 3;

struct Tiles {
  Rect needed;
  Spacing spacing;
  int left;  ///< The first column that the first tile writes.
  Size halo;
  Size written;
};

struct Launch {
  Tiles tiles;
  Scope scope;
  dim3 blocks;
  std::size_t idleSharedBytes;
};

inline Launch launchFor(const TerrainJob& job) {
  Tiles tiles{.needed = neededFor(job, job.rect), .spacing = spacingOf(job)};
  tiles.halo = job.vertices.data ? Size{batchCells, 1} : Size{0, 0};
  tiles.written = {tileColumns - 2 * tiles.halo.width, tileRows - 2 * tiles.halo.height};
  // Loads start on the 64 bytes that memory delivers at a time, halo included.
  tiles.left = job.rect.left / (2 * batchCells) * (2 * batchCells) - tiles.halo.width;

  constexpr int maxBlocksDown = 65535;
  const int down = divideUp(job.rect.size().height, tiles.written.height);
  const int slices = divideUp(down, maxBlocksDown);
  const dim3 blocks(divideUp(job.rect.right - tiles.left, tiles.written.width), divideUp(down, slices), slices);

  // Shared memory comes out of the L1 cache, which then holds fewer loads in flight. Under a deep stack that keeps
  // neighbouring blocks close enough in time to find each other's halos in the L2 cache.
  constexpr int deepStack = 24;
  const Scope scope = job.topLayers.data ? Scope::any : job.scope;
  return {tiles, scope, blocks, scope == Scope::sums && job.layerCount >= deepStack ? std::size_t{32000} : 0};
}

}  // namespace heightstack::gpu
