#include "app/terrain/thickness.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>

namespace heightstack {
namespace {

std::vector<float> heightsAfter(Composite& composite, std::size_t layers, Rect cells) {
  const Buffer<float> heights(composite.backend(), cells.size().cells());
  composite.buildHeights(cells, layers, Field<float>::over(cells, heights.data()));
  return heights.downloaded();
}

std::string describeVolume(double cubicMetres) {
  if (cubicMetres >= 1e13) return fmt::format("{:.0f} km³", cubicMetres / 1e9);
  if (cubicMetres >= 1e7) return fmt::format("{:.4g} km³", cubicMetres / 1e9);
  return cubicMetres >= 1e3 ? fmt::format("{:.0f} m³", cubicMetres) : fmt::format("{:.4g} m³", cubicMetres);
}

}  // namespace

Earthworks Earthworks::of(std::span<const float> thicknesses, const Grid& grid) {
  Earthworks sum;
  for (const float thickness : thicknesses) {
    // A void fails every comparison.
    sum.added += thickness > 0 ? thickness : 0;
    sum.removed -= thickness < 0 ? thickness : 0;
    sum.thicknesses = sum.thicknesses.joinedWith({thickness, thickness});
  }
  sum.added *= grid.cellWidth * grid.cellHeight;
  sum.removed *= grid.cellWidth * grid.cellHeight;
  return sum;
}

std::string describeEarthworks(const Earthworks& earthworks) {
  return fmt::format("adds {}, removes {}", describeVolume(earthworks.added), describeVolume(earthworks.removed));
}

std::vector<float> thicknessesIn(Composite& composite, std::size_t layer, Rect cells) {
  std::vector<float> thicknesses = heightsAfter(composite, layer + 1, cells);
  std::ranges::transform(thicknesses, heightsAfter(composite, layer, cells), thicknesses.begin(), std::minus());
  return thicknesses;
}

}  // namespace heightstack
