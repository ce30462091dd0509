// The systems of most elevation models, spelt out, since loading GDAL to look one up takes longer than a small build.
#pragma once

#include <optional>

#include "app/gis/gis.hpp"

namespace heightstack {

/// By its EPSG code: longitude and latitude on WGS 84, or a zone of UTM on WGS 84, NAD83 or ETRS89.
std::optional<Crs> commonCrs(int code);
Crs wgs84();

/// The keys of such a system, if `crs` is one and has no vertical part.
std::optional<GeoKeys> commonKeysOf(const Crs& crs);
/// The system that keys state, if it is such a one and they say nothing more. No keys give an unknown system.
std::optional<Crs> commonCrsIn(const GeoKeys& keys);

/// Whether `crs` is a zone of UTM whose metres are within 1% of the ground's at this point.
bool isTrueToScale(const Crs& crs, Point point);

}  // namespace heightstack
