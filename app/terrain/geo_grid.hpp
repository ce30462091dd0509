// The grid of terrain that lies on the Earth.
#pragma once

#include "app/gis/ground.hpp"
#include "app/gis/reproject.hpp"
#include "app/terrain/free_grid.hpp"

namespace heightstack {

/// A north-up grid on the Earth.
struct GeoGrid {
  Georeference place;
  Size size;

  Point cell() const { return {place.transform.cellWidth(), place.transform.cellHeight()}; }

  /// Converts a box from the grid's cells to its coordinates.
  Box coordinatesOf(const Box& cells) const {
    Box box;
    for (const Point corner : {cells.low, cells.high}) box.include(place.transform(corner));
    return cells.empty() ? Box{} : box;
  }
  Box bounds() const { return coordinatesOf(Box::of(size)); }
  Box footprintOf(const RasterHeader& raster) const {
    return footprintOn(place, size, raster.georeference.value_or(place), raster.size);
  }

  /// Returns a grid of this many cells that covers a box exactly.
  GeoGrid over(const Box& box, Size cells) const {
    return {
        {Affine::northUp({box.low.x, box.high.y}, box.width() / cells.width, box.height() / cells.height), place.crs},
        cells};
  }
  /// Returns a grid that starts at the box's north-west corner, and ends as near to its other edges as whole cells
  /// allow.
  GeoGrid over(const Box& box, Point cellSize) const {
    return {{Affine::northUp({box.low.x, box.high.y}, cellSize.x, cellSize.y), place.crs},
            gridSizeOf(box.width() / cellSize.x, box.height() / cellSize.y)};
  }
  /// Returns the size, in the grid's coordinates, of a cell of this many ground metres.
  Point cellOf(double metres) const {
    const Point ground = groundCellSize(place, size);
    return {metres / (ground.x / cell().x), metres / (ground.y / cell().y)};
  }
};

/// Derives the grid from the base, the settings and the requested CRS. All layers must be georeferenced, and each must
/// have a CRS if any has one. Throws UsageError.
GeoGrid chooseGeoGrid(const GridSettings& settings, const RasterHeader& base, std::span<const GridLayer> layers,
                      const std::optional<Crs>& asked);

}  // namespace heightstack
