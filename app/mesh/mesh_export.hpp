// Heights to a mesh file. Vertices are samples, and voids are holes.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "app/mesh/grid_heights.hpp"
#include "app/support/output_file.hpp"
#include "app/support/progress.hpp"

namespace heightstack {

enum class MeshFormat : std::uint8_t { glb, obj, stl };

struct MeshSettings {
  double maxError = 0;                      ///< Vertical metres, at every sample, before exaggeration.
  std::optional<std::size_t> maxTriangles;  ///< For each file. It is kept even if maxError is then not.
  bool solid = false;                       ///< With walls and a flat base. The heights must have no voids.
  double baseHeight = 0;                    ///< Metres: where a solid's base lies, below all heights.
  double scale = 1;                         ///< The file's units in a metre.
  double exaggeration = 1;
  std::string name;
  std::size_t memory = SIZE_MAX;  ///< A mesh that would take more is refused.
};

struct MeshReport {
  std::size_t vertices = 0;
  std::size_t triangles = 0;
  double error = 0;  ///< The greatest at any sample, in metres.
};

/// Writes, but does not commit, a mesh of `part`: all of the grid, or a tile that shares its border samples with its
/// neighbours. The heights reach one sample further, and positions count from the grid's south-west sample. Tiles in
/// rows and columns meet exactly if they have the same maxError and none is cut short by maxTriangles. A tile with no
/// ground gives a file with no triangles; a whole grid with none is an error.
MeshReport writeMesh(OutputFile& file, MeshFormat format, const GridHeights& heights, const Grid& grid, Rect part,
                     const MeshSettings& settings, Progress& progress);

/// The maxError to write these tiles with, so that they meet: about the least at which they keep to maxTriangles all
/// together, and no less than the settings' own.
double maxErrorForTiles(const GridHeights& heights, std::span<const Rect> tiles, const MeshSettings& settings,
                        Progress& progress);

}  // namespace heightstack
