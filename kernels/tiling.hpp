// What both back ends work out on the host before they cut a job into tiles.
#pragma once

#include "kernels/job.hpp"

namespace heightstack {

/// The grid's measures, in the precision of a vertex.
struct Spacing {
  float cellWidth, cellHeight;
  SlopeScale scale;
  const SlopeScale* rowScales;
  int southRow;
};

inline Spacing spacingOf(const TerrainJob& job) {
  const Grid& grid = job.grid;
  return {static_cast<float>(grid.cellWidth), static_cast<float>(grid.cellHeight),
          SlopeScale::of({grid.cellWidth, grid.cellHeight}), job.rowScales, grid.size.height - 1};
}

/// Returns the cells of the grid whose heights are needed to write `rect`: normals look one cell further.
HEIGHTSTACK_HOST_DEVICE inline Rect neededFor(const TerrainJob& job, Rect rect) {
  return rect.grown(job.vertices.data ? 1 : 0).within(Rect::of(job.grid.size));
}

}  // namespace heightstack
