// A shape fitted to the ground beneath it.
#pragma once

#include <string>

#include "app/shapes/ground_sections.hpp"

namespace heightstack {

struct FittedShape {
  ShapeType type = ShapeType::road;
  Shared<ShapeRecipe> recipe;
  Box bounds;                   ///< The ground that it can change.
  Rect sampled;                 ///< A change of the ground outside these cells leaves it as it is.
  std::vector<Course> courses;  ///< Its lines or outlines, with the heights of the ground and of the bed.
  std::vector<std::string> notes;
};

/// `ground` reads the heights beneath the shape. A road meets those of the shapes `beneath` that are roads.
FittedShape fitShape(const ShapeSpec& shape, const Grid& grid, const CellReader& ground,
                     std::span<const FittedShape* const> beneath);

/// Returns about how many stations the shape has on a grid.
double stationCountOf(const ShapeSpec& shape, const Grid& grid);

/// Returns the cells in which two fits may give different heights over the same ground.
std::vector<Rect> changesBetween(const FittedShape& before, const FittedShape& after, const Grid& grid);

}  // namespace heightstack
