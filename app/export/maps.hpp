// Maps of the ground's shape, and of the layers that made it.
#pragma once

#include <functional>

#include "app/raster/spillable_raster.hpp"
#include "app/terrain/streamed_terrain.hpp"

namespace heightstack {

/// What the slopes of a map are measured over.
struct SlopeGrid {
  /// `exaggeration` stretches the heights.
  SlopeGrid(const GridSpec& gridSpec, double exaggeration);

  Grid grid;
  std::vector<SlopeScale> rowScales;  ///< Empty where all rows have the cells of the grid.
};

/// These three take slopes by central differences, and one-sided ones beside a void or the edge. The heights reach one
/// cell further than the map.
/// Floats of degrees, with voids where the heights have them.
Piece slopeMap(const SpillableRaster& heights, const SlopeGrid& grid, Rect cells);
/// Bytes from 1 to 255 under a sun at azimuth 315 and elevation 45, and 0 at voids.
Piece hillshadeMap(const SpillableRaster& heights, const SlopeGrid& grid, Rect cells);
/// Three bytes a cell: east, north and up. DirectX has south for north.
Piece normalMap(const SpillableRaster& heights, const SlopeGrid& grid, Rect cells, bool isDirectX);

/// The heights reach as far past the cells as the attribute's halo.
SpillableRaster attributeMap(const AnyAttribute& attribute, const SpillableRaster& heights, const SlopeGrid& grid,
                             Rect cells);

/// The weight of one of the stack's layers, which must be in use, from 0 to 1.
SpillableRaster maskMap(StreamedTerrain& terrain, std::size_t layer, Rect cells, Progress& progress);

/// For each cell of the heights, the highest layer that changed it, by its number in the stack, from 1. Voids are 0.
SpillableRaster topLayerMap(StreamedTerrain& terrain, const SpillableRaster& heights, SampleType type,
                            Progress& progress);

/// Gives `use` bytes for each layer in use that is not nested, top first, with its index in the stack. At each cell
/// they add up to 255. A layer covers those beneath by its weight, wherever it changes the ground. `resample` takes its
/// cover of some of `area` to one of some of `cells`, with none elsewhere.
void forEachWeightMap(StreamedTerrain& terrain, Rect area, Rect cells,
                      const std::function<SpillableRaster(const SpillableRaster&)>& resample, Progress& progress,
                      const std::function<void(std::size_t layer, const SpillableRaster& weights)>& use);

}  // namespace heightstack
