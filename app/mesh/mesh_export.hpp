// Writes heights as a mesh file. Vertices are samples, and voids are holes.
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
  /// The allowed vertical error at any sample, in metres before exaggeration.
  double maxError = 0;
  std::optional<std::size_t> maxTriangles;  ///< The limit for each file. It takes precedence over maxError.
  bool solid = false;                       ///< A solid has walls and a flat base. The heights must have no voids.
  double baseHeight = 0;                    ///< The height of a solid's base in metres. It must lie below all ground.
  double scale = 1;                         ///< The number of the file's units in one metre.
  double exaggeration = 1;
  std::string name;
  /// A PNG of the ground's colour for a glTF, with a pixel for each sample of `textured`. It may be empty.
  std::span<const std::byte> texture;
  Rect textured;
  std::size_t memory = SIZE_MAX;  ///< A mesh that would take more bytes than this is refused.
};

struct MeshReport {
  std::size_t vertices = 0;
  std::size_t triangles = 0;
  double error = 0;  ///< The greatest error at any sample, in metres.
};

/// Writes, but does not commit, a mesh of `part`: all of the grid, or a tile that shares its border samples with its
/// neighbours. The heights reach one sample further, and positions count from the grid's south-west sample. Tiles in
/// rows and columns meet exactly if they have the same maxError and none is cut short by maxTriangles. A tile with no
/// ground gives a file with no triangles; a whole grid with none is an error.
MeshReport writeMesh(OutputFile& file, MeshFormat format, const GridHeights& heights, const Grid& grid, Rect part,
                     const MeshSettings& settings, Progress& progress);

/// Returns one maxError for all tiles, so that they meet. It is about the least at which their total keeps to
/// maxTriangles, and no less than the settings' own.
double maxErrorForTiles(const GridHeights& heights, std::span<const Rect> tiles, const MeshSettings& settings,
                        Progress& progress);

}  // namespace heightstack
