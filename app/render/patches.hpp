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
  std::int32_t stride = 1;  ///< The number of cells between neighbouring vertices.
  float morph = 1;          ///< Blends from the parent's shape, at 0, to the patch's own, at 1.
};

struct PatchRequest {
  Lens lens;
  Rect pixels;  ///< The part of the picture to fill.
  double exaggeration = 1;
  double floor = 0;        ///< The height of the bottom of the walls, in camera space.
  double tolerance = 1;    ///< The most pixels by which a vertex of the full grid may be missed.
  std::optional<Cut> cut;  ///< Terrain on the eye's side of this cut is left out.
  bool separatesFine = false;
};

struct ChunkPatches {
  std::size_t chunk = 0;  ///< Chunks are numbered row by row.
  /// shaders/fine.comp draws these patches. They are small on screen, with no wall and no cut.
  std::vector<Patch> fine;
  std::vector<Patch> others;
};

/// Returns the coarsest patches that keep within the tolerance. Near patches come first, so that they hide the rest.
std::vector<ChunkPatches> choosePatches(const Relief& relief, const Grid& grid, const PatchRequest& request);

}  // namespace heightstack
