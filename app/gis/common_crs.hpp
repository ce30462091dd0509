// The systems of most elevation models, spelt out, since looking one up takes longer than a small build.
#pragma once

#include <optional>

#include "app/raster/georeference.hpp"

namespace heightstack {

/// By its EPSG code: longitude and latitude on WGS 84, or a zone of UTM on WGS 84, NAD83 or ETRS89.
std::optional<Crs> commonCrs(int code);
Crs wgs84();

/// Whether `crs` is such a zone, and its metres are within 1% of the ground's at this point.
bool isTrueToScale(const Crs& crs, Point point);

/// Returns the radians clockwise from true north to grid north. isTrueToScale must hold at the point.
double gridConvergenceOf(const Crs& zone, Point point);

}  // namespace heightstack
