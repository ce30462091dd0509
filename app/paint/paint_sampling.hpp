// Between the lattice of paint and the grid of a terrain. A `ground` georeference maps the terrain's ground metres to
// the coordinates in which the paint has its place.
#pragma once

#include "app/operators/operators.hpp"
#include "app/paint/paint_image.hpp"
#include "app/raster/warp.hpp"

namespace heightstack {

/// Returns the ground georeference for paint of this kind, on a grid that may have a place on the Earth.
Georeference groundFor(bool isInGroundMetres, const Grid& grid, const std::optional<Georeference>& place);
/// Returns the lattice of a grid's cells.
Georeference latticeOf(const Grid& grid, const Georeference& ground);
/// Returns the mapping from the samples of one lattice to those of another, which has about so many.
Mapping sampleMapping(const Georeference& from, const Georeference& to, Size toSize);
/// Returns the smallest rectangle that holds the places of some cells under a mapping of samples.
Rect mappedCells(const Mapping& mapping, Rect cells);

/// Fills a target in host memory from tiles on another lattice, on the calling thread. It copies samples that coincide,
/// and takes a cubic elsewhere. The target must lie within one tile of its own lattice.
void resampleTile(const PaintTiles& source, const Mapping& toSource, const MapTarget& target);

/// Writes paint onto cells of a grid, in host memory.
void samplePaint(const Painted& painted, const Grid& grid, const MapTarget& target);
/// Returns the ground that some cells of paint bear on.
Box groundUnder(const Painted& painted, Rect cells, const Grid& grid);
/// Returns the cells of a grid in which two states of paint may differ.
std::vector<Rect> changesBetween(const Painted& before, const Painted& after, const Grid& grid);

}  // namespace heightstack
