// What the editor's new layers and newly enabled settings start as: something that shows on this terrain.
#pragma once

#include "app/stack/stack.hpp"

namespace heightstack {

LayerSettings newNoise(const Grid& grid, const HeightRange& heights, bool isBase);
/// A level that fills the lowest ground, like a lake.
LayerSettings newConstant(const HeightRange& heights);
LayerSettings newFilter(AnyFilter filter, const Grid& grid, const HeightRange& heights);
double tidiedRadiusOn(const Grid& grid);
void makeStamp(LayerSettings& layer, const Grid& grid);

/// A layer in which each optional number has the value that it would start at.
LayerSettings suggestionsFor(const Grid& grid, const HeightRange& heights);

/// To a round number near a hundredth of `scale`, so that a dragged value is short in the stack file.
double tidied(double value, double scale);

}  // namespace heightstack
