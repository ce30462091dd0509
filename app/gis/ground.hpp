#pragma once

#include "app/raster/georeference.hpp"

namespace heightstack {

/// The ground metres that a raster's cells span at its middle. A projection's own units count as true where they are
/// within 1% of it, so that a 2 m UTM grid has 2 m cells, while degrees and Mercator are measured on the ellipsoid.
Point groundCellSize(const Georeference& place, Size size);

/// Whether a raster with no CRS has coordinates that only make sense as degrees.
bool looksLikeDegrees(const Affine& transform, Size size);

}  // namespace heightstack
