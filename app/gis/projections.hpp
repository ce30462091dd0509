// What the program asks of PROJ alone, which is a module of its own since it loads in a quarter of GDAL's time.
#pragma once

#include <optional>
#include <span>

#include "app/raster/georeference.hpp"
#include "app/support/system.hpp"

namespace heightstack {

/// Any thread may call either function.
struct Projections {
  /// Unset unless the code is a current one of a projected or a geographic system with two axes.
  std::optional<Crs> (*crsOfCode)(int epsg);
  /// To radians of longitude and latitude on the system's own ellipsoid, or to NaN.
  void (*unproject)(const Crs& crs, std::span<Point> points);
};

/// Throws GisUnavailable with the reason.
const Projections& projections();

}  // namespace heightstack

HEIGHTSTACK_MODULE_ENTRY const heightstack::Projections* heightstackProjections();
