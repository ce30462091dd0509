// Copies of a stamp in random places.
#pragma once

#include "app/shapes/ground_sections.hpp"

namespace heightstack {

struct ScatterSpec {
  Scatter settings;
  LayerRecipe largest;  ///< The largest copy, wherever it lies.

  bool operator==(const ScatterSpec&) const = default;
};

struct ScatteredCopy {
  Point at;
  double rotate = 0;
  double size = 1;  ///< Its width, as a share of the largest copy's.

  bool operator==(const ScatteredCopy&) const = default;
};

/// Draws places from a sequence that the seed fixes, and keeps each by the `chances` at its middle, if they are given.
/// Returns fewer copies than were asked for where the chances are too slim.
std::vector<ScatteredCopy> scatterCopies(const Scatter& scatter, const Grid& grid, const CellReader& chances);

LayerRecipe recipeOf(const ScatterSpec& scatter, const ScatteredCopy& copy, int index);

}  // namespace heightstack
