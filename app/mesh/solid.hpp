#pragma once

#include "app/mesh/mesh.hpp"

namespace heightstack {

/// Adds walls and a base to a surface that covers all of `part`.
Mesh closedSolid(const Mesh& surface, Rect part);

/// Returns the number of triangles that closedSolid would give.
std::size_t trianglesOfSolid(const Mesh& surface, Rect part);

}  // namespace heightstack
