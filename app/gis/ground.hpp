#pragma once

#include <vector>

#include "app/raster/georeference.hpp"

namespace heightstack {

/// Returns the ground metres that a raster's cells span at its middle. A projection's own units count as true where
/// they are within 1% of it, so that a 2 m UTM grid has 2 m cells, while degrees and Mercator are measured on the
/// ellipsoid.
Point groundCellSize(const Georeference& place, Size size);

/// Returns each row's cell size on the ground, for a north-up grid in degrees or in a cylindrical projection such as
/// Mercator. For any other grid it returns none, and all rows have the size of the middle one.
std::vector<CellSize> rowCellSizes(const Georeference& place, Size size);

/// Returns the radians clockwise from grid north to true north at the grid's middle, or 0 if that cannot be known.
double trueNorthOn(const Georeference& place, Size size);

/// Returns whether a raster with no CRS has coordinates that only make sense as degrees.
bool looksLikeDegrees(const Affine& transform, Size size);

}  // namespace heightstack
