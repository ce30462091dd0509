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

  /// From a box in its cells to one in its coordinates.
  Box coordinatesOf(const Box& cells) const {
    Box box;
    for (const Point corner : {cells.low, cells.high}) box.include(place.transform(corner));
    return cells.empty() ? Box{} : box;
  }
  Box bounds() const { return coordinatesOf(Box::of(size)); }
  Box footprintOf(const RasterHeader& raster) const {
    return footprintOn(place, size, raster.georeference.value_or(place), raster.size);
  }

  /// Exactly over a box.
  GeoGrid over(const Box& box, Size cells) const {
    return {
        {Affine::northUp({box.low.x, box.high.y}, box.width() / cells.width, box.height() / cells.height), place.crs},
        cells};
  }
  /// From the box's north-west corner, as far as comes nearest to its other edges.
  GeoGrid over(const Box& box, Point cellSize) const {
    return {{Affine::northUp({box.low.x, box.high.y}, cellSize.x, cellSize.y), place.crs},
            gridSizeOf(box.width() / cellSize.x, box.height() / cellSize.y)};
  }
  /// The size, in its coordinates, of a cell of so many ground metres.
  Point cellOf(double metres) const {
    const Point ground = groundCellSize(place, size);
    return {metres / (ground.x / cell().x), metres / (ground.y / cell().y)};
  }
};

/// From the base, as the settings and the CRS that was asked for change it. The layers are all georeferenced, each with
/// a CRS if any has one. Throws UsageError.
GeoGrid chooseGeoGrid(const GridSettings& settings, const RasterHeader& base, std::span<const GridLayer> layers,
                      const std::optional<Crs>& asked);

}  // namespace heightstack
