#pragma once

#include <gdal_priv.h>

#include <filesystem>

#include "app/raster/reader.hpp"

namespace heightstack::gdal {

/// Corrects a NetCDF raster's place by its coordinate variables. GDAL passes over axes of uncommon names, and takes
/// any others as evenly spaced and in the usual order. Throws FileError for uneven ones.
void placeByAxes(const std::filesystem::path& path, GDALDataset& dataset, RasterHeader& header);

}  // namespace heightstack::gdal
