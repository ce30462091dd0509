#include "app/mesh/mesh_export.hpp"

#include <fmt/core.h>

#include <cmath>

#include "app/mesh/budget.hpp"
#include "app/mesh/solid.hpp"
#include "app/mesh/writers.hpp"

namespace heightstack {
namespace {

void checkMeshable(const GridHeights& heights, Rect part, const MeshSettings& settings) {
  if (!(settings.maxError >= 0 && settings.scale > 0 && settings.exaggeration > 0)) {
    throw std::runtime_error("a mesh needs an error of 0 or more, and a size and an exaggeration above 0");
  }
  if (part.size().width < 2 || part.size().height < 2) {
    throw std::runtime_error(fmt::format("a mesh needs at least 2 x 2 samples, and this has {} x {}", part.size().width,
                                         part.size().height));
  }
  if (settings.solid && heights.rangeWithin(part).voids > 0) {
    throw std::runtime_error("a solid cannot have voids; fill them first");
  }
}

/// Checks that no face collapses and no number overflows when positions are rounded to floats.
void checkPlaceable(const PlacedMesh& placed, Rect part) {
  const HeightRange range = placed.heights.rangeWithin(part);
  const auto& [size, cellWidth, cellHeight] = placed.grid;
  const auto isLength = [&](double metres) {
    return std::isnormal(static_cast<float>(metres * placed.settings.scale));
  };
  const auto isLevel = [&](double height) { return std::isfinite(placed.levelOf(height)); };
  if (!isLength(std::min(cellWidth, cellHeight)) ||
      !isLength(std::max(size.width * cellWidth, size.height * cellHeight)) ||
      std::max(size.width, size.height) > 1 << 23 || !(range.empty() || (isLevel(range.low) && isLevel(range.high)))) {
    throw std::runtime_error("the mesh's positions do not fit 32-bit floats; check its size and exaggeration");
  }
  const double base = placed.settings.baseHeight;
  if (placed.settings.solid && !(isLevel(base) && placed.levelOf(base) < placed.levelOf(range.low))) {
    throw std::runtime_error(
        fmt::format("a solid's base, at {} m, must lie below its lowest ground, at {} m", base, range.low));
  }
}

/// Fills in the mesh that `placed` refers to.
void buildMesh(Mesh& mesh, const PlacedMesh& placed, Rect part, Phase& phase) {
  checkMeshable(placed.heights, part, placed.settings);
  checkPlaceable(placed, part);
  mesh = fitToBudget(placed.heights, {&part, 1}, placed.settings, phase).surface;
  if (mesh.triangles.size() == 0 && part == Rect::of(placed.grid.size)) {
    throw std::runtime_error("there is nothing to mesh: no three neighbouring samples are free of voids");
  }
  if (placed.settings.solid) mesh = closedSolid(mesh, part);
}

}  // namespace

MeshReport writeMesh(OutputFile& file, MeshFormat format, const GridHeights& heights, const Grid& grid, Rect part,
                     const MeshSettings& settings, Progress& progress) {
  Phase meshing(progress, 3 * part.size().cells());
  Phase writing(progress, part.size().cells());
  Mesh mesh;
  const PlacedMesh placed{mesh, heights, grid, settings};
  try {
    buildMesh(mesh, placed, part, meshing);
  } catch (const Cancelled&) {
    throw;
  } catch (const std::runtime_error& reason) {
    throw FileError(file.path(), reason.what());
  }
  switch (format) {
    case MeshFormat::glb: writeGlb(file, placed, writing); break;
    case MeshFormat::obj: writeObj(file, placed, writing); break;
    case MeshFormat::stl: writeStl(file, placed, writing); break;
  }
  writing.finish();
  return {mesh.vertices.size(), mesh.triangles.size(), mesh.error};
}

double maxErrorForTiles(const GridHeights& heights, std::span<const Rect> tiles, const MeshSettings& settings,
                        Progress& progress) {
  if (!settings.maxTriangles || tiles.size() < 2) return settings.maxError;
  for (const Rect tile : tiles) checkMeshable(heights, tile, settings);
  Phase phase(progress, 12 * heights.size.cells());
  return fitToBudget(heights, tiles, settings, phase).maxError;
}

}  // namespace heightstack
