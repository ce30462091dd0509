// Finds the least error that a number of triangles can buy, by meshing at several.
#pragma once

#include "app/mesh/mesh.hpp"
#include "app/mesh/mesh_export.hpp"
#include "app/mesh/phase.hpp"

namespace heightstack {

struct Fitted {
  Mesh surface;
  double maxError = 0;  ///< At which it was made.
};

/// The open mesh at the settings' maxError, or at about the least error above it that keeps to maxTriangles, counting a
/// solid's walls and base. Throws std::runtime_error where no error does.
Fitted fitToBudget(const Rows& heights, Rect part, const MeshSettings& settings, Phase& phase);

}  // namespace heightstack
