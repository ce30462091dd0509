// GeoTIFF keys that name a system by its EPSG code alone. GDAL reads and writes any others.
#pragma once

#include <optional>

#include "app/gis/gis.hpp"

namespace heightstack {

/// Whether a raster is tied by the middles of its pixels, rather than by their corners.
bool tiesMiddles(const GeoKeys& keys);

/// Unset unless `crs` is just what its code defines.
std::optional<GeoKeys> codedKeysOf(const Crs& crs);
/// Unset if the keys say anything more. No keys give an unknown system.
std::optional<Crs> codedCrsIn(const GeoKeys& keys);

}  // namespace heightstack
