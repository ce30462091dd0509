#pragma once

#include "app/gis/gis.hpp"

namespace heightstack::gdal {

/// Reads the first band's entries. It does not open the raster, which GDAL may read less forgivingly than we do.
AuxMetadata readAuxMetadata(const std::filesystem::path& auxXml);

}  // namespace heightstack::gdal
