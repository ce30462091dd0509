// Applies the CF conventions that GDAL's NetCDF driver ignores.
#pragma once

#include <gdal_priv.h>

#include <filesystem>
#include <vector>

#include "app/raster/reader.hpp"

namespace heightstack::gdal {

struct NetCdfValues {
  std::vector<Range> voids;  ///< Stored numbers within these intervals are voids, beside the nodata value.
  std::optional<bool> isDepth;
};

/// Corrects the header's place by the coordinate variables: GDAL passes over axes of uncommon names, and takes any
/// others as evenly spaced, in the usual order and in the CRS's unit. Throws FileError for a grid that it cannot place.
NetCdfValues applyNetCdfConventions(const std::filesystem::path& path, GDALDataset& dataset, RasterHeader& header);

/// Returns whether a packed variable states its valid range in unpacked units. GDAL would apply it to the packed
/// numbers.
bool hasUnpackedValidRange(GDALDataset& dataset);

}  // namespace heightstack::gdal
