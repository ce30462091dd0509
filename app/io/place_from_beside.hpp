// What the files beside a raster say of it: a world file, a `.prj`, and GDAL's `.aux.xml`.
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

/// For formats that GDAL does not read for us. It takes the scale, offset, unit and nodata value from the `.aux.xml`,
/// and the CRS and transform where the raster has none. Throws FileError.
ReaderPointer withAuxMetadata(ReaderPointer source, const std::filesystem::path& raster);

}  // namespace heightstack
