#include "kernels/layer_table.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <vector>

namespace heightstack {
namespace {

bool isPlainSum(const Layer& layer) {
  return (layer.isBase || layer.blend == Blend::add) && !layer.heights.enlarged && layer.coverage.pitch == 0 &&
         layer.mask.pitch == 0;
}

void markPlainRuns(std::vector<Layer>& layers) {
  const Layer* above = nullptr;
  for (std::size_t i = layers.size(); i-- > 0;) {
    Layer& layer = layers[i];
    if (isPlainSum(layer)) {
      const bool continues =
          above != nullptr && above->heights.type == layer.heights.type && above->heights.top == layer.heights.top;
      layer.plainRun = 1 + (continues ? above->plainRun : 0);
      layer.runHasVoidCodes = !std::isnan(layer.heights.voidCode) || (continues && above->runHasVoidCodes);
    }
    above = &layer;
  }
}

}  // namespace

// Whole-number arithmetic on the host puts 513 samples exactly on 1025, and alike on every back end.
Taps LayerTable::tapsFor(Backend& backend, int planeSide, int gridSide) {
  TapBuffers& taps = taps_[{planeSide, gridSide}];
  if (taps.index.size() == 0) {
    std::vector<std::int32_t> index(gridSide + overreadSamples);
    std::vector<float> fraction(index.size());
    const std::int64_t intervals = std::max(gridSide - 1, 1);
    for (std::size_t i = 0; i < index.size(); ++i) {
      const std::int64_t position = std::min<std::int64_t>(i, gridSide - 1) * (planeSide - 1);
      index[i] = static_cast<std::int32_t>(position / intervals);
      fraction[i] = static_cast<float>(static_cast<double>(position % intervals) / static_cast<double>(intervals));
    }
    taps = {Buffer<std::int32_t>::uploaded(backend, index), Buffer<float>::uploaded(backend, fraction)};
  }
  return {taps.index.data(), taps.fraction.data()};
}

Plane LayerTable::describe(const PlaneStore& store, const PlaneUse& use) {
  Plane plane = store.describe(use.plane);
  plane.scale = use.meaning.scale;
  plane.offset = use.meaning.offset;
  plane.voidCode = use.meaning.voidCode.value_or(voidHeight);
  if (plane.enlarged) {
    plane.columns = tapsFor(store.backend(), plane.size.width, store.grid().width);
    plane.rows = tapsFor(store.backend(), plane.size.height, store.grid().height);
  }
  return plane;
}

void LayerTable::assign(const PlaneStore& store, std::span<const LayerRecipe> recipes) {
  std::vector<Layer> layers;
  std::size_t sampleBytes = 0;
  for (const LayerRecipe& recipe : recipes) {
    Layer layer{.voidAddend = layers.empty() ? voidHeight : 0, .isBase = layers.empty(), .blend = recipe.blend};
    layer.heights = describe(store, recipe.heights);
    if (recipe.mask) layer.mask = describe(store, *recipe.mask);
    if (recipe.coverage) {
      layer.coverage = describe(store, *recipe.coverage);
      layer.coverage.voidCode = 0;
      if (layer.coverage.size != layer.heights.size || layer.coverage.type != layer.heights.type) {
        throw std::invalid_argument("a layer's coverage differs in shape from its heights");
      }
    }
    for (const Plane& plane : {layer.heights, layer.coverage, layer.mask}) {
      sampleBytes += plane.size.cells() * bytesOf(plane.type);
    }
    layers.push_back(layer);
  }
  markPlainRuns(layers);

  if (layers.size() > layers_.size()) layers_ = Buffer<Layer>(store.backend(), layers.size());
  store.backend().copy(std::as_bytes(std::span(layers)), reinterpret_cast<std::byte*>(layers_.data()));
  job_ = {.layout = store.layout(),
          .array = store.data(),
          .layers = layers_.data(),
          .layerCount = static_cast<int>(layers.size())};
  sampleBytes_ = sampleBytes;
}

TerrainJob LayerTable::job(const Grid& grid) const {
  TerrainJob job = job_;
  job.grid = grid;
  job.rect = Rect::of(grid.size);
  return job;
}

}  // namespace heightstack
