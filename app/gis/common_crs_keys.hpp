// Reads and writes the GeoTIFF keys of the systems in common_crs.hpp. GDAL reads and writes all others.
#pragma once

#include <optional>

#include "app/gis/gis.hpp"

namespace heightstack {

/// Whether a raster is tied by the middles of its pixels, rather than by their corners.
bool tiesMiddles(const GeoKeys& keys);

/// Returns nothing unless `crs` is a common system with no vertical datum.
std::optional<GeoKeys> keysOfCommonCrs(const Crs& crs);
/// Returns nothing unless the keys state a common system and no more. Empty keys give an unknown system.
std::optional<Crs> commonCrsIn(const GeoKeys& keys);

}  // namespace heightstack
