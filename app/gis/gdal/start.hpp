#pragma once

namespace heightstack::gdal {

/// Registers only the drivers of local rasters, and blocks all network access, since files can name URLs.
void start();

}  // namespace heightstack::gdal
