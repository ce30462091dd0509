#include "app/mesh/solid.hpp"

#include <algorithm>
#include <vector>

namespace heightstack {
namespace {

/// Returns the vertices on the border, counter-clockwise from the north-west corner.
std::vector<std::uint32_t> outlineOf(const Mesh& surface, Rect part) {
  const std::span<const Cell> cells = surface.vertices.span();
  std::vector<std::uint32_t> outline;
  for (std::uint32_t i = 0; i < cells.size(); ++i) {
    if (isOnBorder(cells[i], part)) outline.push_back(i);
  }
  std::ranges::sort(outline, {}, [&](std::uint32_t i) {
    const std::int64_t steps = std::int64_t{cells[i].column} + cells[i].row;
    const bool isOutward = cells[i].column == part.left || cells[i].row == part.bottom - 1;
    return isOutward ? std::pair(0, steps) : std::pair(1, -steps);
  });
  return outline;
}

/// Counts two triangles for each wall, and those of the base's polygon.
std::size_t closingTriangles(std::size_t outline) { return 2 * outline + (outline - 2); }

/// Triangulates the base as a strip from the north-west corner to the south-east one. Only the first and last triangles
/// use those corners, so that no triangle has all its vertices on one side.
void addBase(std::span<const Cell> outline, Rect part, std::uint32_t first, Triangle* triangles) {
  const auto add = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    *triangles++ = {first + a, first + b, first + c};
  };
  const auto stepsTo = [&](std::uint32_t i) { return std::int64_t{outline[i].column} + outline[i].row; };
  const std::uint32_t end = std::ranges::find(outline, Cell{part.right - 1, part.bottom - 1}) - outline.begin();
  std::uint32_t west = 1;
  std::uint32_t north = outline.size() - 1;
  add(0, north, west);
  while (west + 1 < end || north - 1 > end) {
    if (north - 1 == end || (west + 1 < end && stepsTo(west + 1) < stepsTo(north - 1))) {
      add(west, north, west + 1);
      ++west;
    } else {
      add(west, north, north - 1);
      --north;
    }
  }
  add(west, north, end);
}

}  // namespace

std::size_t trianglesOfSolid(const Mesh& surface, Rect part) {
  return surface.triangles.size() + closingTriangles(outlineOf(surface, part).size());
}

Mesh closedSolid(const Mesh& surface, Rect part) {
  const std::vector<std::uint32_t> outline = outlineOf(surface, part);
  const std::uint32_t first = surface.vertices.size();
  Mesh solid(first + outline.size(), surface.triangles.size() + closingTriangles(outline.size()));
  solid.firstOfBase = first;
  solid.error = surface.error;
  std::ranges::copy(surface.vertices.span(), solid.vertices.data());
  Triangle* triangles = std::ranges::copy(surface.triangles.span(), solid.triangles.data()).out;
  for (std::uint32_t i = 0; i < outline.size(); ++i) {
    const std::uint32_t next = (i + 1) % outline.size();
    solid.vertices.data()[first + i] = surface.vertices.data()[outline[i]];
    *triangles++ = {outline[i], first + i, first + next};
    *triangles++ = {outline[i], first + next, outline[next]};
  }
  addBase(solid.vertices.span().subspan(first), part, first, triangles);
  return solid;
}

}  // namespace heightstack
