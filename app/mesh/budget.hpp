// Finds the least error that fits a budget of triangles, by meshing at several errors.
#pragma once

#include "app/mesh/mesh.hpp"
#include "app/mesh/mesh_export.hpp"
#include "app/mesh/phase.hpp"

namespace heightstack {

struct FittedMesh {
  Mesh surface;         ///< The mesh of the last part.
  double maxError = 0;  ///< The error bound with which the mesh was made.
};

/// Meshes at the settings' maxError, or at about the least error above it at which the parts together keep to
/// maxTriangles, counting solids' walls and bases. Throws std::runtime_error where no error does.
FittedMesh fitToBudget(const GridHeights& heights, std::span<const Rect> parts, const MeshSettings& settings,
                       Phase& phase);

}  // namespace heightstack
