#include "app/terrain/plan.hpp"

#include <algorithm>

#include "app/io/open_raster.hpp"
#include "app/terrain/each_layer.hpp"

namespace heightstack {
namespace {

constexpr Range defaultRange{0, 512};
constexpr double defaultExtent = 4096;

double intervals(int side) { return std::max(side - 1, 1); }

/// Square cells, or the ground that the lowest layer with a sidecar covers.
Grid gridOf(const GridSettings& settings, const std::vector<LayerPlan>& layers) {
  const auto largest =
      std::ranges::max_element(layers, {}, [](const LayerPlan& layer) { return layer.header.size.cells(); });
  const auto measured =
      std::ranges::find_if(layers, [](const LayerPlan& layer) { return layer.header.cellSize.has_value(); });
  const RasterHeader& shape = (measured != layers.end() ? measured : largest)->header;
  const auto [cellWidth, cellHeight] = shape.cellSize.value_or(std::array{1.0, 1.0});

  Grid grid{settings.size.value_or(largest->header.size), cellWidth, cellHeight};
  if (shape.cellSize) {
    grid.cellWidth *= intervals(shape.size.width) / intervals(grid.size.width);
    grid.cellHeight *= intervals(shape.size.height) / intervals(grid.size.height);
  }
  if (settings.extent || !shape.cellSize) {
    const double length =
        std::max(grid.cellWidth * intervals(grid.size.width), grid.cellHeight * intervals(grid.size.height));
    const double stretch = settings.extent.value_or(defaultExtent) / length;
    grid.cellWidth *= stretch;
    grid.cellHeight *= stretch;
  }
  return grid;
}

}  // namespace

Plan planOf(const Stack& stack) {
  if (stack.layers.empty()) throw UsageError("a stack needs at least one layer");
  Plan plan{.layers = std::vector<LayerPlan>(stack.layers.size())};
  forEachLayer(stack.layers.size(), [&](std::size_t i) {
    const LayerSettings& layer = stack.layers[i];
    plan.layers[i].header = openRaster(layer.file, layer.hints)->header();
    if (layer.mask) plan.layers[i].mask = openRaster(*layer.mask, layer.hints)->header();
  });
  plan.grid = gridOf(stack.grid, plan.layers);
  return plan;
}

void settleRange(Plan& plan, const Stack& stack, std::size_t layer, const Survey& survey) {
  const LayerSettings& settings = stack.layers[layer];
  LayerPlan& settled = plan.layers[layer];
  if (survey.kindOf(settled.header) != RasterKind::image) return;

  Range fallback = defaultRange;
  if (settings.blend == Blend::multiply) fallback = {0, 1};
  if (settings.blend == Blend::replace || settings.blend == Blend::min || settings.blend == Blend::max) {
    fallback = plan.layers.front().range.value_or(defaultRange);
  }
  settled.range = settings.range.value_or(settled.header.range.value_or(fallback));
}

SampleMeaning meaningOf(const LayerPlan& layer) {
  if (!layer.range) return {};
  return {static_cast<float>((layer.range->high - layer.range->low) / layer.header.white),
          static_cast<float>(layer.range->low)};
}

}  // namespace heightstack
