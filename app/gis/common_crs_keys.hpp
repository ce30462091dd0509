// Reads and writes the GeoTIFF keys of the systems in common_crs.hpp. GDAL reads and writes all others.
#pragma once

#include <optional>

#include "app/gis/gis.hpp"

namespace heightstack {

/// Returns whether the tie point refers to the centre of a pixel, and not to its corner.
bool isPixelIsPoint(const GeoKeys& keys);

/// Returns nothing unless `crs` is a common system with no vertical datum.
std::optional<GeoKeys> keysOfCommonCrs(const Crs& crs);
/// Returns nothing unless the keys state a common system and no more. Empty keys give an unknown system.
std::optional<Crs> commonCrsIn(const GeoKeys& keys);

}  // namespace heightstack
