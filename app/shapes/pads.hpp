#pragma once

#include "app/shapes/ground_sections.hpp"

namespace heightstack {

/// Returns level ground inside each polygon, at the shape's height, or else at the one where the pad and its banks cut
/// as much as they fill. `outlines` gets the course of each ring.
ShapeRecipe levelPads(const ShapeSpec& shape, const Grid& grid, const CellReader& read, std::vector<Course>& outlines);

}  // namespace heightstack
