// Maps one georeferenced raster onto the grid of another.
#pragma once

#include <optional>

#include "app/raster/reader.hpp"
#include "app/raster/warp.hpp"

namespace heightstack {

/// Returns whether two systems are equivalent. An unknown CRS equals any other.
bool areSame(const Crs& a, const Crs& b);

/// Returns the mapping from the cells of one raster to those of another, whose size is `toSize`.
Mapping cellMapping(const Georeference& from, const Georeference& to, Size toSize);

/// Returns a raster's bounding box in the cells of a grid. The box is empty if no part of the raster projects there.
Box footprintOn(const Georeference& grid, Size gridSize, const Georeference& raster, Size rasterSize);

/// Returns the grid's cells that a raster occupies, if their cells are aligned.
std::optional<Rect> alignedPlace(const Georeference& grid, const Georeference& raster, Size rasterSize);

/// Returns the header of the reader that `reprojected` would return.
RasterHeader reprojectedHeader(RasterHeader header, const Georeference& grid, Size size);

/// Reads a georeferenced raster on another grid. It is copied exactly if their cells are aligned, and warped otherwise.
ReaderPointer reprojected(ReaderPointer source, const Georeference& grid, Size size, std::optional<Filter> filter = {},
                          VoidRule rule = VoidRule::majority);

}  // namespace heightstack
