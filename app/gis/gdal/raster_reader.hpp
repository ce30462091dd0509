#pragma once

#include "app/gis/gis.hpp"

namespace heightstack::gdal {

GisRaster openRaster(const RasterAddress& address);

}  // namespace heightstack::gdal
