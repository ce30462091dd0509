#pragma once

#include "app/gis/gis.hpp"

namespace heightstack::gdal {

/// Throws std::runtime_error for a CRS that GeoTIFF cannot state.
GeoKeys geoKeysOf(const Crs& crs);

}  // namespace heightstack::gdal
