#pragma once

#include "app/gis/gis.hpp"

namespace heightstack::gdal {

GisRaster openRaster(const std::filesystem::path& path, const std::string& variable, int band);

}  // namespace heightstack::gdal
