// Coordinate reference systems, between GDAL's objects and the program's plain values.
#pragma once

#include <ogr_spatialref.h>

#include "app/raster/warp.hpp"

namespace heightstack::gdal {

Crs crsOf(const OGRSpatialReference& reference);
Crs crsFrom(const std::string& text);
Crs geographicOf(const Crs& crs);

OGRSpatialReference horizontalOf(const Crs& crs);
/// With the vertical system, if there is one.
OGRSpatialReference wholeOf(const Crs& crs);
/// `format` is "WKT2_2019" or "WKT1_ESRI".
std::string wktOf(const OGRSpatialReference& reference, const std::string& format);

bool areSame(const Crs& a, const Crs& b);
Mapping transformation(const Crs& from, const Crs& to);

}  // namespace heightstack::gdal
