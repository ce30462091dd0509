#pragma once

#include "app/raster/sheet.hpp"

namespace heightstack {

/// A view of a grid's heights, which need hold only those that are looked at.
struct GridHeights {
  GridHeights(const Piece& held, Size grid) : cells(held.floats().readOnly()), size(grid) {}
  explicit GridHeights(const Rows& whole) : GridHeights({Rect::of(whole.size), whole}, whole.size) {}

  float of(Cell cell) const { return *cells.at(cell.column, cell.row); }
  HeightRange rangeWithin(Rect part) const {
    HeightRange range;
    for (int y = part.top; y < part.bottom; ++y)
      range = range.joinedWith(cpuBackend().heightRange(cells.at(part.left, y), part.size().width, 1));
    return range;
  }

  Field<const float> cells;
  Size size;
};

}  // namespace heightstack
