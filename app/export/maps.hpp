// Maps of the ground's shape, and of the layers that made it.
#pragma once

#include <functional>

#include "app/raster/spillable_raster.hpp"
#include "app/terrain/streamed_terrain.hpp"

namespace heightstack {

/// The cell sizes over which the slopes of a map are measured.
struct SlopeGrid {
  /// `exaggeration` stretches the heights.
  SlopeGrid(const GridSpec& gridSpec, double exaggeration);

  Grid grid;
  std::vector<SlopeScale> rowScales;  ///< Empty if all rows have the grid's cell size.
};

/// These three take slopes by central differences, and one-sided ones beside a void or the edge. The heights must
/// extend one cell further than the map.
/// Returns degrees as floats, with voids where the heights have them.
Piece slopeMap(const SpillableRaster& heights, const SlopeGrid& grid, Rect cells);
/// Returns bytes from 1 to 255 under a sun at azimuth 315 and elevation 45, and 0 at voids.
Piece hillshadeMap(const SpillableRaster& heights, const SlopeGrid& grid, Rect cells);
/// Returns three bytes a cell: east, north and up. DirectX has south in place of north.
Piece normalMap(const SpillableRaster& heights, const SlopeGrid& grid, Rect cells, bool isDirectX);

/// The heights must extend past the cells by the attribute's halo.
SpillableRaster attributeMap(const AnyAttribute& attribute, const SpillableRaster& heights, const SlopeGrid& grid,
                             Rect cells);

/// Returns the weight of one of the stack's layers, which must be in use, from 0 to 1.
SpillableRaster maskMap(StreamedTerrain& terrain, std::size_t layer, Rect cells, Progress& progress);
/// Returns the metres that one of the stack's layers, which must be in use and move soil, has worn away or laid down.
SpillableRaster soilMap(StreamedTerrain& terrain, std::size_t layer, SoilMoved soil, Rect cells, Progress& progress);
/// Returns a map of flow, basins or pit depth, from the heights of the whole grid.
SpillableRaster waterMap(StreamedTerrain& terrain, const SpillableRaster& heights, const OutputSettings& output,
                         Progress& progress);

/// Returns, for each cell of the heights, the number (from 1) of the highest layer that changed it. Voids are 0.
SpillableRaster topLayerMap(StreamedTerrain& terrain, const SpillableRaster& heights, SampleType type,
                            Progress& progress);

/// Calls `use` with the stack index and the byte weights of each layer in use that is not nested, top first. At each
/// cell the weights add up to 255. A layer covers those beneath by its weight, wherever it changes the ground.
/// `resample` maps a layer's cover from part of `area` to part of `cells`, and the cover is zero elsewhere.
void forEachWeightMap(StreamedTerrain& terrain, Rect area, Rect cells,
                      const std::function<SpillableRaster(const SpillableRaster&)>& resample, Progress& progress,
                      const std::function<void(std::size_t layer, const SpillableRaster& weights)>& use);

}  // namespace heightstack
