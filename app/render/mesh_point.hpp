// Locates points on the ground in the full-resolution mesh.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <glm/vec2.hpp>

#include "kernels/geometry.hpp"

namespace heightstack {

/// Converts a point in ground metres to a fractional column and row.
inline glm::dvec2 cellOf(glm::dvec2 ground, const Grid& grid) {
  return {ground.x / grid.cellWidth, grid.size.height - 1 - ground.y / grid.cellHeight};
}

/// A corner of the triangle that holds a point, with its barycentric weight.
struct MeshCorner {
  Cell cell;
  double weight = 0;
};

/// Returns the corners of the triangle that holds a point, which is clamped to the grid. A point very near a vertex or
/// an edge snaps to it, so the other corners get no weight.
inline std::array<MeshCorner, 3> cornersAround(glm::dvec2 ground, const Grid& grid) {
  constexpr double fineness = 1 << 20;
  const glm::dvec2 last(grid.size.width - 1, grid.size.height - 1);
  const glm::dvec2 cell = glm::clamp(glm::round(cellOf(ground, grid) * fineness) / fineness, glm::dvec2(0), last);
  const glm::ivec2 first = cell;
  const glm::ivec2 next = glm::ceil(cell);
  const glm::dvec2 share = cell - glm::dvec2(first);
  return {{{{first.x, first.y}, 1 - std::max(share.x, share.y)},
           {share.x > share.y ? Cell{next.x, first.y} : Cell{first.x, next.y}, std::abs(share.x - share.y)},
           {{next.x, next.y}, std::min(share.x, share.y)}}};
}

}  // namespace heightstack
