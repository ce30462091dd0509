// Starting values for new layers and newly enabled settings, chosen so that they show on this terrain.
#pragma once

#include "app/stack/document.hpp"
#include "app/support/rounding.hpp"

namespace heightstack {

LayerSettings newNoise(const Grid& grid, const HeightRange& heights, bool isBase);
/// Returns a level that fills the lowest ground, like a lake.
LayerSettings newConstant(const HeightRange& heights);
/// Returns a material that shows at once, on the higher ground if it is not the first.
LayerSettings newMaterial(const Stack& stack, const HeightRange& heights);
LayerSettings newFilter(AnyFilter filter, const Grid& grid, const HeightRange& heights);
/// Returns a shape that has yet to get its points or its file.
LayerSettings newShape(ShapeType type, const Grid& grid, const HeightRange& heights);
/// Adds a layer above all others, under a name that none of them has.
void addOnTop(Document& document, LayerSettings layer);
double roundedRadiusOn(const Grid& grid);
void makeStamp(LayerSettings& layer, const Grid& grid);

/// Returns a layer in which each optional number has the value that it would start at.
LayerSettings suggestionsFor(const Grid& grid, const HeightRange& heights);
/// Returns the filter with the values that its optional lengths take when they are ticked, since zero would not do.
AnyFilter suggestionsFor(AnyFilter filter, const Grid& grid, const HeightRange& heights);

}  // namespace heightstack
