#pragma once

#include "app/gis/gis.hpp"

namespace heightstack::gdal {

VectorFile readVectors(const std::filesystem::path& path, const std::string& table);
bool holdsOnlyVectors(const std::filesystem::path& path);

}  // namespace heightstack::gdal
