#pragma once

#include <array>
#include <cstdint>

#include "app/mesh/grid_heights.hpp"

namespace heightstack {

/// A triangle's vertex indices, counter-clockwise as seen from outside.
using Triangle = std::array<std::uint32_t, 3>;

struct Mesh {
  Mesh() = default;
  /// The buffers start uninitialised.
  Mesh(std::size_t vertexCount, std::size_t triangleCount)
      : vertices(cpuBackend(), vertexCount), triangles(cpuBackend(), triangleCount), firstOfBase(vertexCount) {}

  Buffer<Cell> vertices;
  Buffer<Triangle> triangles;
  std::size_t firstOfBase = 0;  ///< Vertices from this one on lie on a solid's base, beneath their samples.
  double error = 0;             ///< The greatest error at any sample, in metres.
};

constexpr bool isOnBorder(Cell cell, Rect rect) {
  return cell.column == rect.left || cell.column == rect.right - 1 || cell.row == rect.top ||
         cell.row == rect.bottom - 1;
}

}  // namespace heightstack
