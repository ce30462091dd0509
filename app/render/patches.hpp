// Levels of detail: which patches of the grid to draw, and how coarsely.
#pragma once

#include <cstdint>
#include <vector>

#include "app/render/camera.hpp"
#include "app/render/relief.hpp"

namespace heightstack {

/// A square of patchQuads quads a side, as shaders/terrain.vert reads it.
struct Patch {
  std::int32_t column = 0;
  std::int32_t row = 0;
  std::int32_t stride = 1;  ///< Cells from one vertex to the next.
  float morph = 1;          ///< From the shape at twice the stride, at 0, to its own, at 1.
};

struct PatchRequest {
  Lens lens;
  Rect pixels;  ///< The part of the picture to fill.
  double exaggeration = 1;
  double floor = 0;      ///< Where the walls end, in the lens's space.
  double tolerance = 1;  ///< The most pixels by which a vertex of the full grid may be missed.
};

/// The coarsest patches that keep within the tolerance, for each chunk row by row. Near ones tend to come first.
std::vector<std::vector<Patch>> choosePatches(const Relief& relief, const Grid& grid, const PatchRequest& request);

}  // namespace heightstack
