// What one layer does to the ground beneath it: its thickness, and the volumes that it adds and removes.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "app/terrain/composite.hpp"

namespace heightstack {

struct Earthworks {
  double added = 0;  ///< Cubic metres, as is the next. Each sample stands for one whole cell.
  double removed = 0;
  HeightRange thicknesses;

  /// Voids count for nothing.
  static Earthworks of(std::span<const float> thicknesses, const Grid& grid);
  Earthworks joinedWith(const Earthworks& other) const {
    return {added + other.added, removed + other.removed, thicknesses.joinedWith(other.thicknesses)};
  }
};

/// Such as "adds 1.2 km³, removes 3400 m³".
std::string describeEarthworks(const Earthworks& earthworks);

/// Row after row, the heights after a layer less those before it, which under the base are zero.
/// A cell that is a void before or after has no thickness, and is a void.
std::vector<float> thicknessesIn(Composite& composite, std::size_t layer, Rect cells);

}  // namespace heightstack
