// A square of ground with one value for each sample.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace heightstack::sample {

/// A position, in metres from the middle of the terrain.
struct Point {
  float east = 0;
  float north = 0;
};

/// Eases from 0 at `from` to 1 at `to`.
inline float smoothStep(float from, float to, float value) {
  const float share = std::clamp((value - from) / (to - from), 0.0f, 1.0f);
  return share * share * (3 - 2 * share);
}

struct Surface {
  int side = 0;
  float extent = 0;           ///< The metres from the first sample to the last.
  std::vector<float> values;  ///< The values, north row first.

  template <class ValueAtPoint>
  static Surface from(int side, float extent, const ValueAtPoint& valueAt) {
    Surface surface{side, extent, std::vector<float>(static_cast<std::size_t>(side) * side)};
    for (int cell = 0; cell < surface.cells(); ++cell) surface[cell] = valueAt(surface.pointOf(cell));
    return surface;
  }
  template <class ValueAtPoint>
  Surface withValues(const ValueAtPoint& valueAt) const {
    return from(side, extent, valueAt);
  }

  int cells() const { return side * side; }
  float cellSize() const { return extent / (side - 1); }
  float& operator[](int cell) { return values[cell]; }
  float operator[](int cell) const { return values[cell]; }
  Point pointOf(int cell) const {
    const int row = cell / side;
    return {(cell % side) * cellSize() - extent / 2, extent / 2 - row * cellSize()};
  }

  /// The edge samples repeat outwards.
  float at(int column, int row) const {
    return values[std::clamp(row, 0, side - 1) * side + std::clamp(column, 0, side - 1)];
  }
  /// Interpolates with a cubic, which leaves no facets.
  float at(Point point) const;
};

/// Applies a Gaussian blur, with a standard deviation of `radius` metres.
Surface blurred(Surface surface, float radius);

}  // namespace heightstack::sample
