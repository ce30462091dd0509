#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "app/mesh/mesh.hpp"
#include "app/mesh/mesh_export.hpp"

namespace heightstack {

/// A mesh in the units of its file, with x east, y north and z up.
struct PlacedMesh {
  const Mesh& mesh;
  const GridHeights& heights;
  const Grid& grid;
  const MeshSettings& settings;

  std::string name() const { return settings.name.empty() ? "terrain" : settings.name; }

  float levelOf(double height) const { return static_cast<float>(height * settings.exaggeration * settings.scale); }

  glm::vec3 position(std::size_t vertex) const {
    const Cell cell = mesh.vertices.data()[vertex];
    return {cell.column * grid.cellWidth * settings.scale,
            (grid.size.height - 1 - cell.row) * grid.cellHeight * settings.scale,
            levelOf(vertex < mesh.firstOfBase ? heights.of(cell) : settings.baseHeight)};
  }

  /// A solid's walls share their vertices with its top and base, and one normal cannot serve both.
  bool hasNormals() const { return !settings.solid; }
  /// Returns the normal of the heightfield at the sample, so that tiles agree along their borders.
  glm::vec3 normal(std::size_t vertex) const;

  /// Returns texture coordinates from 0 to 1, eastward and southward, at the centre of the sample's pixel in the
  /// texture, or else in a map of the grid.
  glm::vec2 uv(std::size_t vertex) const {
    const Cell cell = mesh.vertices.data()[vertex];
    const Rect map = settings.texture.empty() ? Rect::of(grid.size) : settings.textured;
    return {(cell.column - map.left + 0.5) / map.size().width, (cell.row - map.top + 0.5) / map.size().height};
  }
};

/// Rotates a vector so that y is up and north is -z. Subtracting from 0 avoids a negative zero.
inline glm::vec3 withYUp(glm::vec3 vector) { return {vector.x, vector.z, 0 - vector.y}; }

}  // namespace heightstack
