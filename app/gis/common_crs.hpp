// A built-in table of the systems that most elevation models use. Loading GDAL takes longer than a small build.
#pragma once

#include <optional>

#include "app/raster/georeference.hpp"

namespace heightstack {

/// Returns the system of an EPSG code, if it is WGS 84 in degrees, or a UTM zone on WGS 84, NAD83 or ETRS89.
std::optional<Crs> commonCrs(int code);
Crs wgs84();

/// Returns whether `crs` is a built-in UTM zone whose metres are within 1% of ground metres at this point.
bool isTrueToScale(const Crs& crs, Point point);

/// Returns the radians clockwise from true north to grid north. isTrueToScale must hold at the point.
double gridConvergenceOf(const Crs& zone, Point point);

}  // namespace heightstack
