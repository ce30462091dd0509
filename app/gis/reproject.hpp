// One georeferenced raster in terms of another's grid.
#pragma once

#include <optional>

#include "app/raster/reader.hpp"
#include "app/raster/warp.hpp"

namespace heightstack {

/// An unknown CRS is taken to be the other.
bool areSame(const Crs& a, const Crs& b);

/// From the cells of one raster to those of another, which has this size.
Mapping cellMapping(const Georeference& from, const Georeference& to, Size toSize);

/// The box around a raster, in the cells of another. It is empty if none of it has a place there.
Box footprintOn(const Georeference& grid, Size gridSize, const Georeference& raster, Size rasterSize);

/// The grid's cells that a raster occupies, if the two share a lattice.
std::optional<Rect> alignedPlace(const Georeference& grid, const Georeference& raster, Size rasterSize);

/// The header of what `reprojected` gives.
RasterHeader reprojectedHeader(RasterHeader header, const Georeference& grid, Size size);

/// A georeferenced raster on another grid: copied exactly where they share a lattice, and warped otherwise.
ReaderPointer reprojected(ReaderPointer source, const Georeference& grid, Size size, std::optional<Filter> filter = {},
                          VoidRule rule = VoidRule::majority);

}  // namespace heightstack
