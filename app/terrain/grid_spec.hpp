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
  std::optional<Georeference> place;  ///< The north-up georeference. It is unset if the terrain has no CRS.
  Crs assumedCrs;                     ///< The CRS of rasters that state none.

  /// Returns the cell size of each row, or nothing where all rows have that of the grid.
  std::vector<CellSize> rowCells() const;
};

/// Returns whether a raster has no CRS and has its south-west sample at the origin. Formats that must state a transform
/// store terrain with no CRS in that way.
bool liesAtOrigin(const RasterHeader& header);

/// A layer whose file defines the grid, because it has no placement and can be read.
struct GridLayer {
  const LayerSettings* settings;
  const SourcePlan* source;
  bool hasMaskElsewhere = false;  ///< Whether it has a georeferenced mask that lies on other ground than its own.

  const RasterHeader& header() const { return source->header; }
};

/// Throws UsageError where the settings do not fit the layers, or FileError.
GridSpec chooseGridSpec(const GridSettings& settings, std::span<const GridLayer> layers);

/// Returns the spec with another grid that starts at the same north-west sample.
GridSpec withGrid(GridSpec gridSpec, const Grid& grid);

/// Gives a georeferenced raster the CRS that it lacks. Throws FileError if its coordinates cannot be of that one.
void assumeCrs(const GridSpec& gridSpec, SourcePlan& source);

/// Returns settings that give this grid whatever the order of the layers, keeping as much of `settings` as possible.
GridSettings pinned(GridSettings settings, const GridSpec& gridSpec, std::span<const GridLayer> layers);

}  // namespace heightstack
