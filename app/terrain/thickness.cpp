#include "app/terrain/thickness.hpp"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <functional>

namespace heightstack {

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

std::string describeVolume(double cubicMetres) {
  if (cubicMetres >= 1e13) return fmt::format("{:.0f} km³", cubicMetres / 1e9);
  if (cubicMetres >= 1e7) return fmt::format("{:.4g} km³", cubicMetres / 1e9);
  return cubicMetres >= 1e3 ? fmt::format("{:.0f} m³", cubicMetres) : fmt::format("{:.4g} m³", cubicMetres);
}

std::vector<float> thicknessesIn(Composite& composite, std::size_t layer, Rect cells) {
  std::vector<float> thicknesses = composite.heightsIn(cells, layer + 1);
  std::ranges::transform(thicknesses, composite.heightsIn(cells, layer), thicknesses.begin(), std::minus());
  return thicknesses;
}

void addEarthworks(Composite& composite, Rect cells, std::span<Earthworks> totals) {
  // A profile applies each layer once, where asking for each one's thickness would apply all beneath it again.
  constexpr std::size_t heightsAtOnce = 1 << 20;
  if (totals.empty()) return;
  const int side = std::max(static_cast<int>(std::sqrt(heightsAtOnce / totals.size())), 1);
  std::vector<Cell> block;
  for (int top = cells.top; top < cells.bottom; top += side) {
    for (int left = cells.left; left < cells.right; left += side) {
      block.clear();
      for (int row = top; row < std::min(top + side, cells.bottom); ++row) {
        for (int column = left; column < std::min(left + side, cells.right); ++column) block.push_back({column, row});
      }
      const std::vector<std::vector<float>> heights = composite.profile(block);
      tbb::parallel_for(std::size_t{0}, totals.size(), [&](std::size_t layer) {
        std::vector<float> thicknesses = heights[layer];
        if (layer > 0) std::ranges::transform(thicknesses, heights[layer - 1], thicknesses.begin(), std::minus());
        totals[layer] = totals[layer].joinedWith(Earthworks::of(thicknesses, composite.grid()));
      });
    }
  }
}

}  // namespace heightstack
