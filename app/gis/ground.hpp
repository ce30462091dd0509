#pragma once

#include <vector>

#include "app/raster/georeference.hpp"

namespace heightstack {

/// The ground metres that a raster's cells span at its middle. A projection's own units count as true where they are
/// within 1% of it, so that a 2 m UTM grid has 2 m cells, while degrees and Mercator are measured on the ellipsoid.
Point groundCellSize(const Georeference& place, Size size);

/// The ground metres that the cells of each row span, on a north-up grid in degrees or in a cylindrical projection
/// such as Mercator. It is empty for any other, whose rows all count as the middle one does.
std::vector<CellSize> rowCellSizes(const Georeference& place, Size size);

/// Radians clockwise from the top of a north-up grid to true north, at its middle. It is 0 where that cannot be known.
double trueNorthOn(const Georeference& place, Size size);

/// Whether a raster with no CRS has coordinates that only make sense as degrees.
bool looksLikeDegrees(const Affine& transform, Size size);

}  // namespace heightstack
