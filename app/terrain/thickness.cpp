#include "app/terrain/thickness.hpp"

#include <fmt/core.h>
#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

namespace heightstack {

Earthworks Earthworks::of(std::span<const float> thicknesses, Rect cells, const Composite& composite) {
  const std::size_t width = cells.size().width;
  std::vector<Earthworks> rows(cells.size().height);
  tbb::parallel_for(tbb::blocked_range<std::size_t>(0, rows.size(), 1 + 16384 / width), [&](const auto& range) {
    for (std::size_t y = range.begin(); y < range.end(); ++y) {
      Earthworks sum;
      for (const float thickness : thicknesses.subspan(y * width, width)) {
        // A void fails every comparison.
        sum.added += thickness > 0 ? thickness : 0;
        sum.removed -= thickness < 0 ? thickness : 0;
        sum.thicknesses = sum.thicknesses.joinedWith({thickness, thickness});
      }
      const double area = composite.cellArea(cells.top + static_cast<int>(y));
      rows[y] = {sum.added * area, sum.removed * area, sum.thicknesses};
    }
  });
  // The rows are summed in order, so that any number of threads gives the same sums.
  return std::accumulate(rows.begin(), rows.end(), Earthworks{}, std::mem_fn(&Earthworks::joinedWith));
}

std::string describeVolume(double cubicMetres) {
  if (cubicMetres >= 1e13) return fmt::format("{:.0f} km³", cubicMetres / 1e9);
  if (cubicMetres >= 1e7) return fmt::format("{:.4g} km³", cubicMetres / 1e9);
  return cubicMetres >= 1e3 ? fmt::format("{:.0f} m³", cubicMetres) : fmt::format("{:.4g} m³", cubicMetres);
}

std::vector<float> thicknessesIn(Composite& composite, std::size_t layer, Rect cells) {
  std::vector<float> thicknesses = composite.heightsIn(cells, layer + 1);
  if (composite.takesDifference(layer)) return thicknesses;
  std::ranges::transform(thicknesses, composite.heightsIn(cells, composite.graph().groundOf(layer)),
                         thicknesses.begin(), std::minus());
  return thicknesses;
}

void addEarthworks(Composite& composite, Rect cells, std::span<Earthworks> totals) {
  composite.forEachThickness(cells, [&](std::size_t layer, Rect changed, std::span<const float> thicknesses) {
    totals[layer] = totals[layer].joinedWith(Earthworks::of(thicknesses, changed, composite));
  });
}

}  // namespace heightstack
