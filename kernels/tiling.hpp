// What both back ends work out on the host before they cut a job into tiles.
#pragma once

#include <algorithm>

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
inline Rect neededFor(const TerrainJob& job, Rect rect) {
  const int halo = job.vertices.data ? 1 : 0;
  return {std::max(rect.left - halo, 0), std::max(rect.top - halo, 0), std::min(rect.right + halo, job.grid.size.width),
          std::min(rect.bottom + halo, job.grid.size.height)};
}

}  // namespace heightstack
