// What one layer does to the ground beneath it: its thickness, and the volumes that it adds and removes.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "app/terrain/composite.hpp"

namespace heightstack {

struct Earthworks {
  double added = 0;  ///< Both volumes are in cubic metres. Each sample stands for one whole cell.
  double removed = 0;
  HeightRange thicknesses;

  /// The thicknesses are those of `cells`, row after row. Voids count for nothing.
  static Earthworks of(std::span<const float> thicknesses, Rect cells, const Composite& composite);
  Earthworks joinedWith(const Earthworks& other) const {
    return {added + other.added, removed + other.removed, thicknesses.joinedWith(other.thicknesses)};
  }
};

/// Formats a volume, such as "1.2 km³" or "3400 m³".
std::string describeVolume(double cubicMetres);

/// Returns, row after row, the heights after a layer less those before it, which under the base are zero.
/// The thickness of a difference is its own result: what was gained, and what was lost.
/// A cell that is a void before or after has no thickness, and is a void.
std::vector<float> thicknessesIn(Composite& composite, std::size_t layer, Rect cells);

/// Adds what each layer in use does within some cells to `totals`, which has an entry for each.
void addEarthworks(Composite& composite, Rect cells, std::span<Earthworks> totals);

}  // namespace heightstack
