// Chooses the vertices that are fixed before a block is meshed, so that blocks and tiles meet, and holes keep their
// shape.
#pragma once

#include <vector>

#include "app/mesh/grid_heights.hpp"

namespace heightstack {

struct Pins {
  std::vector<Cell> cells;
  double error = 0;  ///< The greatest error that is left along the seams.
};

/// Adds the corners in `rect` of each square of four samples that has both voids and ground. Once those are vertices,
/// no Delaunay triangle crosses such a square. It looks one sample beyond `rect`.
void pinVoidEdges(const GridHeights& heights, Rect rect, Pins& pins);

/// Adds the vertices along a row or a column, from its north or west end up to the other, with both ends. They depend
/// on nothing but its own heights and the voids beside it, so the meshes on either side choose the same.
void pinSeam(const GridHeights& heights, Cell from, Cell to, double maxError, Pins& pins);

}  // namespace heightstack
