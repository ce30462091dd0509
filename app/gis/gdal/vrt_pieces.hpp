#pragma once

#include <gdal_priv.h>

#include "app/gis/gis.hpp"

namespace heightstack::gdal {

/// The files of a VRT that only lays the first bands of whole files side by side, in its order. None for any other.
std::vector<GisPiece> plainPiecesOf(GDALDataset& vrt, const std::filesystem::path& path);

/// The files of a VRT that passes their values on unchanged. None if it scales, looks up or computes any.
std::vector<std::filesystem::path> unscaledSourcesOf(GDALDataset& vrt);

}  // namespace heightstack::gdal
