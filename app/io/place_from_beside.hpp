// Reads the world file, `.prj` and `.aux.xml` beside a raster.
#pragma once

#include <filesystem>

#include "app/raster/reader.hpp"

namespace heightstack {

/// Returns the `.prj` that exists, in either letter case, or else the one to write.
std::filesystem::path projectionPathOf(const std::filesystem::path& raster);
/// Returns an unknown CRS if there is no `.prj`. Throws FileError.
Crs crsBeside(const std::filesystem::path& raster);

/// Throws FileError unless the file has its six numbers.
Affine readWorldFile(const std::filesystem::path& path);

/// Applies the `.aux.xml` of a raster that GDAL does not read: its scale, offset, unit and nodata value, and its CRS
/// and transform if the raster has none. Throws FileError.
ReaderPointer withAuxMetadata(ReaderPointer source, const std::filesystem::path& raster);

}  // namespace heightstack
