// What both back ends work out on the host before they cut a job into tiles.
#pragma once

#include "kernels/job.hpp"

namespace heightstack {

/// The grid's measures, in the precision of a vertex.
struct Spacing {
  float cellWidth, cellHeight;
  float columnsPerMetre, rowsPerMetre;
  int southRow;
};

inline Spacing spacingOf(const Grid& grid) {
  return {static_cast<float>(grid.cellWidth), static_cast<float>(grid.cellHeight),
          static_cast<float>(1 / grid.cellWidth), static_cast<float>(1 / grid.cellHeight), grid.size.height - 1};
}

/// The cells of the grid whose heights are needed to write `rect`: normals look one cell further.
HEIGHTSTACK_HOST_DEVICE inline Rect neededFor(const TerrainJob& job, Rect rect) {
  return rect.grown(job.vertices.data ? 1 : 0).within(Rect::of(job.grid.size));
}

}  // namespace heightstack
