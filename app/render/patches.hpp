// Levels of detail: which patches of the grid to draw, and how coarsely.
#pragma once

#include <cstdint>
#include <vector>

#include "app/render/camera.hpp"
#include "app/render/cut.hpp"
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
  double floor = 0;        ///< Where the walls end, in the lens's space.
  double tolerance = 1;    ///< The most pixels by which a vertex of the full grid may be missed.
  std::optional<Cut> cut;  ///< What lies on the eye's side of it is left out.
  bool sortsOutFine = false;
};

struct ChunkPatches {
  std::size_t chunk = 0;    ///< Counted row by row.
  std::vector<Patch> fine;  ///< Those for shaders/fine.comp: small on screen, with no wall and no cut.
  std::vector<Patch> others;
};

/// The coarsest patches that keep within the tolerance. Near ones come first, so that they hide the others.
std::vector<ChunkPatches> choosePatches(const Relief& relief, const Grid& grid, const PatchRequest& request);

}  // namespace heightstack
