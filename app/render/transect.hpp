// The heights after each layer, at points between cells.
#pragma once

#include <glm/vec2.hpp>
#include <span>
#include <vector>

#include "app/terrain/composite.hpp"

namespace heightstack {

/// A transect holds a height at each point for each layer in use.
using Transect = std::vector<std::vector<float>>;

/// Points are in ground metres. Heights follow the triangles of the mesh, and are voids where one touches a void.
Transect transectAt(Composite& composite, std::span<const glm::dvec2> points, ProfileOf what = ProfileOf::topLevel);

/// Turns heights after each layer into the tops of what is left of it, once those above have cut into it.
/// A layer that is missing under ground that exists has a top of minus infinity.
void erodeToStrata(Transect& heights);

}  // namespace heightstack
