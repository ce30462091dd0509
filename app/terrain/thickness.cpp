#include "app/terrain/thickness.hpp"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <functional>

namespace heightstack {

Earthworks Earthworks::of(std::span<const float> thicknesses, Rect cells, const Composite& composite) {
  const std::size_t width = cells.size().width;
  Earthworks total;
  for (int row = cells.top; row < cells.bottom; ++row) {
    Earthworks sum;
    for (const float thickness : thicknesses.subspan((row - cells.top) * width, width)) {
      // A void fails every comparison.
      sum.added += thickness > 0 ? thickness : 0;
      sum.removed -= thickness < 0 ? thickness : 0;
      sum.thicknesses = sum.thicknesses.joinedWith({thickness, thickness});
    }
    const double area = composite.cellArea(row);
    total = total.joinedWith({sum.added * area, sum.removed * area, sum.thicknesses});
  }
  return total;
}

std::string describeVolume(double cubicMetres) {
  if (cubicMetres >= 1e13) return fmt::format("{:.0f} km³", cubicMetres / 1e9);
  if (cubicMetres >= 1e7) return fmt::format("{:.4g} km³", cubicMetres / 1e9);
  return cubicMetres >= 1e3 ? fmt::format("{:.0f} m³", cubicMetres) : fmt::format("{:.4g} m³", cubicMetres);
}

std::vector<float> thicknessesIn(Composite& composite, std::size_t layer, Rect cells) {
  std::vector<float> thicknesses = composite.heightsIn(cells, layer + 1);
  if (composite.takesDifference(layer)) return thicknesses;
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
        if (layer > 0 && !composite.takesDifference(layer))
          std::ranges::transform(thicknesses, heights[layer - 1], thicknesses.begin(), std::minus());
        totals[layer] = totals[layer].joinedWith(
            Earthworks::of(thicknesses, cells.within({left, top, left + side, top + side}), composite));
      });
    }
  }
}

}  // namespace heightstack
