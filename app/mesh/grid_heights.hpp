#pragma once

#include "app/raster/spillable_raster.hpp"

namespace heightstack {

/// A view of a grid's heights. It need hold only the cells that are read.
struct GridHeights {
  GridHeights(const Piece& piece, Size grid)
      : held{piece.cells, piece.rows}, cells(piece.floats().readOnly()), size(grid) {}
  explicit GridHeights(const Rows& whole) : GridHeights({Rect::of(whole.size), whole}, whole.size) {}

  float of(Cell cell) const { return *cells.at(cell.column, cell.row); }
  HeightRange rangeWithin(Rect part) const { return Piece{part, held.part(part)}.range(); }

  Piece held;
  Field<const float> cells;
  Size size;
};

}  // namespace heightstack
