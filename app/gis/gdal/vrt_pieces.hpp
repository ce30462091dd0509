#pragma once

#include <gdal_priv.h>

#include "app/gis/gis.hpp"

namespace heightstack::gdal {

/// Returns the sources of a VRT in order, if it only lays the first bands of whole files side by side. Otherwise it
/// returns none.
std::vector<GisPiece> plainPiecesOf(GDALDataset& vrt, const std::filesystem::path& path);

/// Returns the sources of a VRT, or none if it scales, looks up or computes any value.
std::vector<std::filesystem::path> unscaledSourcesOf(GDALDataset& vrt);

}  // namespace heightstack::gdal
