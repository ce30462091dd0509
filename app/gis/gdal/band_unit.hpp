#pragma once

#include <gdal_priv.h>

#include "app/raster/reader.hpp"

namespace heightstack::gdal {

/// Sets the header's unit from the band, and from the places that GDAL's drivers pass over: a GeoTIFF's key for
/// vertical units, the `Zunits` of a `.prj`, and a PDS label. The header's georeference must be set already.
void resolveUnitOf(GDALDataset& dataset, GDALRasterBand& band, RasterHeader& header);

}  // namespace heightstack::gdal
