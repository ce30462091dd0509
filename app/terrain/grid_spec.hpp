// The grid of a stack's result, and where it lies.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/io/source.hpp"
#include "app/stack/stack.hpp"

namespace heightstack {

/// No grid has more cells than a square with this side.
inline constexpr int maxSquareSide = 1 << 18;

struct GridSpec {
  Grid grid;
  std::optional<Georeference> place;  ///< North up. Unset for terrain that is nowhere on the Earth.
  Crs assumedCrs;                     ///< Of rasters that state none.

  /// The cell size of each row, or nothing where all rows have that of the grid.
  std::vector<CellSize> rowCells() const;
};

/// Whether a raster has no CRS and its south-west sample at the origin. That is how formats that must state a
/// transform hold terrain that is nowhere on the Earth.
bool liesAtOrigin(const RasterHeader& header);

/// A layer whose file has a say in the grid: one that has no place, and can be read.
struct GridLayer {
  const LayerSettings* settings;
  const SourcePlan* source;
  bool hasMaskOnEarth = false;  ///< Whether it has a georeferenced mask that lies on other ground than its own.

  const RasterHeader& header() const { return source->header; }
};

/// Throws UsageError where the settings do not fit the layers, or FileError.
GridSpec chooseGridSpec(const GridSettings& settings, std::span<const GridLayer> layers);

/// Other cells from the same north-west sample.
GridSpec withGrid(GridSpec gridSpec, const Grid& grid);

/// Gives a georeferenced raster the CRS that it lacks. Throws FileError if its coordinates cannot be of that one.
void assumeCrs(const GridSpec& gridSpec, SourcePlan& source);

/// Settings that give this site whatever the order of the layers. It keeps as much of `settings` as it can.
GridSettings pinned(GridSettings settings, const GridSpec& gridSpec, std::span<const GridLayer> layers);

}  // namespace heightstack
