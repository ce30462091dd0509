#pragma once

#include <array>
#include <cstdint>

#include "kernels/buffer.hpp"
#include "kernels/samples.hpp"

namespace heightstack {

/// The numbers of its vertices, counter-clockwise as seen from outside.
using Triangle = std::array<std::uint32_t, 3>;

struct Mesh {
  Mesh() = default;
  /// Uninitialised.
  Mesh(std::size_t vertexCount, std::size_t triangleCount)
      : vertices(cpuBackend(), vertexCount), triangles(cpuBackend(), triangleCount), firstOfBase(vertexCount) {}

  Buffer<Cell> vertices;
  Buffer<Triangle> triangles;
  std::size_t firstOfBase = 0;  ///< Vertices from this one on lie on a solid's base, beneath their samples.
  double error = 0;             ///< The greatest at any sample, in metres.
};

inline float heightOf(const Rows& heights, Cell cell) { return heights.row<float>(cell.row)[cell.column]; }

inline HeightRange rangeWithin(const Rows& heights, Rect part) {
  HeightRange range;
  for (int y = part.top; y < part.bottom; ++y)
    range = range.joinedWith(cpuBackend().heightRange(heights.row<float>(y) + part.left, part.size().width, 1));
  return range;
}

constexpr bool isOnBorder(Cell cell, Rect rect) {
  return cell.column == rect.left || cell.column == rect.right - 1 || cell.row == rect.top ||
         cell.row == rect.bottom - 1;
}

}  // namespace heightstack
