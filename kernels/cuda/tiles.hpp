// How a job is cut into tiles on the GPU. A block composites one tile, and writes all of it but the halo.
#pragma once

#include <vector_types.h>

#include <cstddef>

#include "kernels/job.hpp"
#include "kernels/tiling.hpp"

namespace heightstack::gpu {

inline constexpr int warpLanes = 32;
inline constexpr int batchCells = rowAlignment;
/// As many rows as a batch has cells, so that a block has one warp for each strip of 32 columns.
inline constexpr int tileRows = batchCells;
/// Leaves each thread 80 registers, which is room for eight layers' loads in flight.
inline constexpr int maxBlockThreads = 768;

struct Tiles {
  Rect needed;
  Spacing spacing;
  int left;  ///< Of the first tile's written part.
  Size halo;
  Size written;
  int pitch;  ///< Columns in a tile, halo included.
};

struct Launch {
  Tiles tiles;
  dim3 blocks;
  dim3 threads;  ///< Lanes, warps in a row, and rows.
  std::size_t sharedBytes;
};

inline Launch launchFor(const TerrainJob& job) {
  // Small blocks overlap one tile's stores with another's loads. Under a deep stack, neighbouring blocks drift too
  // far apart in time to share their halos through the cache, and a wide tile has less halo.
  constexpr int deepStack = 24;
  constexpr int warpColumns = warpLanes * batchCells;
  const Size size = job.rect.size();
  const bool wide = job.vertices.data && job.layerCount >= deepStack && size.width > 2 * warpColumns;
  const int warpsAcross = wide ? maxBlockThreads / warpLanes / tileRows : 1;

  Tiles tiles{.needed = neededFor(job, job.rect), .spacing = spacingOf(job.grid)};
  tiles.left = job.rect.left / batchCells * batchCells;
  tiles.halo = job.vertices.data ? Size{batchCells, 1} : Size{0, 0};
  tiles.pitch = warpsAcross * warpColumns;
  tiles.written = {tiles.pitch - 2 * tiles.halo.width, tileRows - 2 * tiles.halo.height};

  constexpr int maxBlocksDown = 65535;
  const int down = divideUp(size.height, tiles.written.height);
  const int sheets = divideUp(down, maxBlocksDown);
  const dim3 blocks(divideUp(job.rect.right - tiles.left, tiles.written.width), divideUp(down, sheets), sheets);
  const std::size_t threadBytes = batchCells * sizeof(float) + sizeof(float6);
  return {tiles, blocks, dim3(warpLanes, warpsAcross, tileRows), threadBytes * warpLanes * warpsAcross * tileRows};
}

}  // namespace heightstack::gpu
