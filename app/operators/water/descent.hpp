// Which neighbours of a cell are lower, and which of them takes its water.
#pragma once

#include <cmath>
#include <cstdint>

#include "app/operators/map_pool.hpp"

namespace heightstack {

/// The eight directions run clockwise from east, so the even ones lie along rows and columns.
HEIGHTSTACK_HOST_DEVICE constexpr int columnStep(int direction) { return (0x901A >> 2 * direction & 3) - 1; }
HEIGHTSTACK_HOST_DEVICE constexpr int rowStep(int direction) { return (0x01A9 >> 2 * direction & 3) - 1; }

/// The inverse distances to a cell's neighbours.
struct Nearness {
  float eastWest, northSouth, diagonal;

  static Nearness of(CellSize cell) {
    return {static_cast<float>(1 / cell.width), static_cast<float>(1 / cell.height),
            static_cast<float>(1 / std::sqrt(cell.width * cell.width + cell.height * cell.height))};
  }
  HEIGHTSTACK_HOST_DEVICE float operator[](int direction) const {
    if (direction % 2 == 1) return diagonal;
    return direction % 4 == 0 ? eastWest : northSouth;
  }
};

/// What routing needs to know of the cells of one row.
struct RowMetrics {
  Nearness nearness;
  std::uint32_t area;  ///< The area of a cell, in a unit that keeps the sum over the grid a whole number.
};

struct GridMetrics {
  RowMetrics usual;
  const RowMetrics* ofRows = nullptr;  ///< If set, this has the metrics of each row of the grid.

  HEIGHTSTACK_HOST_DEVICE RowMetrics at(int row) const { return ofRows != nullptr ? ofRows[row] : usual; }
};

/// Cells of equal height are ordered by their rank, which is a hash of their place, so that water winds over level
/// ground. A rank has 30 bits, and differs for all cells within this many columns and rows of each other.
inline constexpr int rankPeriod = 1 << 15;

/// A descent is a whole number, with one bit for each lower neighbour, and then these.
inline constexpr int descentDirectionUnit = 1 << 8;
inline constexpr int descentIsOutlet = 1 << 11;

struct FindDescents {
  MapView ground;  ///< The target's cells and one more around them, as far as the grid has them.
  MapTarget target;
  MapTarget ranks;  ///< The bits of each float are a rank.
  GridMetrics metrics;
  float seaLevel;
};

}  // namespace heightstack
