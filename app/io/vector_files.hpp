// Vector files, which GDAL reads.
#pragma once

#include "app/gis/gis.hpp"
#include "app/shapes/figures.hpp"

namespace heightstack {

inline bool mayHoldVectors(const std::filesystem::path& path) {
  return hasExtensionAmong(path, ".geojson .json .shp .fgb .kml .gpkg .zip");
}
/// Returns whether a mask's file holds outlines, and not a raster.
bool isVectorFile(const std::filesystem::path& path);
/// Throws FileError.
VectorFile readVectorFile(const std::filesystem::path& path, const std::string& table);

/// Returns a file's figures in the ground metres of a grid, which may have a place on the Earth. Throws FileError if
/// their coordinates cannot be meant for it.
Figures figuresOn(VectorFile vectors, const std::filesystem::path& path, const Grid& grid,
                  const std::optional<Georeference>& place);

}  // namespace heightstack
