#include "app/mesh/placement.hpp"

#include <cmath>
#include <glm/geometric.hpp>

namespace heightstack {
namespace {

/// Returns the slope in metres per cell, by a central difference, or by a one-sided one beside a void.
double riseThrough(double before, double here, double after) {
  if (std::isnan(before)) return std::isnan(after) ? 0 : after - here;
  return std::isnan(after) ? here - before : (after - before) / 2;
}

}  // namespace

glm::vec3 PlacedMesh::normal(std::size_t vertex) const {
  const auto [x, y] = mesh.vertices.data()[vertex];
  const auto at = [this](int column, int row) {
    const bool isInGrid = column >= 0 && row >= 0 && column < grid.size.width && row < grid.size.height;
    return isInGrid ? heights.of({column, row}) : voidHeight;
  };
  const double westward = riseThrough(at(x + 1, y), at(x, y), at(x - 1, y)) / grid.cellWidth;
  const double southward = riseThrough(at(x, y - 1), at(x, y), at(x, y + 1)) / grid.cellHeight;
  return normalize(glm::dvec3(westward * settings.exaggeration, southward * settings.exaggeration, 1));
}

}  // namespace heightstack
