#include "kernels/layer_table.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "kernels/lists.hpp"
#include "kernels/tiling.hpp"

namespace heightstack {
namespace {

/// Sets the length of the plain run that starts at a layer. Returns whether that changed the layer.
bool markPlainRun(Layer& layer, const Layer* above) {
  const auto before = std::tuple(layer.blending.plainRun, layer.blending.runHasVoidCodes);
  if (layer.blending.scope != Scope::sums) return false;
  const bool continues = above != nullptr && above->blending.scope == Scope::sums &&
                         above->heights.type == layer.heights.type && above->heights.top == layer.heights.top &&
                         above->heights.pitch == layer.heights.pitch;
  layer.blending.plainRun = 1 + (continues ? above->blending.plainRun : 0);
  layer.blending.runHasVoidCodes =
      !std::isnan(layer.heights.voidCode) || (continues && above->blending.runHasVoidCodes);
  return before != std::tuple(layer.blending.plainRun, layer.blending.runHasVoidCodes);
}

template <class Value>
void copyPart(Backend& backend, const std::vector<Value>& values, Buffer<Value>& resident, int first, int end) {
  if (values.size() > resident.size()) {
    resident = Buffer<Value>(backend, values.size() + values.size() / 2);
    first = 0;
  }
  backend.duplicate(std::as_bytes(std::span(values).subspan(first, end - first)),
                    reinterpret_cast<std::byte*>(resident.data() + first));
}

const PlaneStore* storeOf(const SharedRecipe& recipe) {
  const std::optional<PlaneUse>& use = recipe->heights ? recipe->heights : recipe->mask;
  return use ? use->plane.store.get() : nullptr;
}

}  // namespace

LayerTable::LayerTable(Backend& backend, const Grid& grid, std::span<const CellSize> rowCells)
    : backend_(&backend), grid_(grid), describer_(backend, grid) {
  std::vector<SlopeScale> scales(rowCells.size());
  std::ranges::transform(rowCells, scales.begin(), SlopeScale::of);
  if (!scales.empty()) rowScales_ = Buffer<SlopeScale>::uploaded(backend, scales);
}

void LayerTable::replace(int first, int end, std::span<const LayerRecipe> recipes) {
  std::vector<SharedRecipe> copies;
  copies.reserve(recipes.size());
  for (const LayerRecipe& recipe : recipes) copies.push_back(std::make_shared<const LayerRecipe>(recipe));
  replace(first, end, copies);
}

void LayerTable::replace(int first, int end, std::span<const SharedRecipe> recipes) {
  const int count = static_cast<int>(recipes.size());
  // Sorting a shape into bins can take longer than building it, so one that stays is kept.
  std::vector kept(shapes_.begin() + first, shapes_.begin() + end);
  std::erase(kept, nullptr);
  resizeWithin(shapes_, first, end, count);
  resizeWithin(recipes_, first, end, count);
  resizeWithin(layers_, first, end, count);
  resizeWithin(bounds_, first, end, count);
  resizeWithin(curves_, first, end, count);
  std::ranges::copy(recipes, recipes_.begin() + first);
  // The layer that follows may have become the base, or ceased to be.
  const int described = std::min(first + count + (first == 0 ? 1 : 0), size());
  for (int i = first; i < described; ++i) {
    const LayerRecipe& recipe = *recipes_[i];
    layers_[i] = describer_.describe(recipe, i == 0 || recipe.isBase);
    bounds_[i] = describer_.boundsOf(recipe, i == 0 || recipe.isBase);
    shapes_[i] = nullptr;
    if (recipe.shape) {
      const auto found = std::ranges::find(kept, recipe.shape, &ResidentShape::recipe);
      shapes_[i] = found != kept.end() ? *found : std::make_shared<ResidentShape>(recipe.shape, grid_, *backend_);
      layers_[i].shape = shapes_[i]->table();
    }
    curves_[i] = {};
    if (recipe.curve.knots.empty()) continue;
    curves_[i] = Buffer<CurveSegment>::uploaded(*backend_, segmentsOf(recipe.curve));
    layers_[i].curve = {curves_[i].data(), static_cast<std::int32_t>(curves_[i].size()),
                        static_cast<float>(recipe.curve.period)};
  }
  const auto resident = std::ranges::find_if(recipes_, storeOf);
  store_ = resident == recipes_.end() ? nullptr : storeOf(*resident);
  upload(first, count == end - first ? described : size());
}

void LayerTable::upload(int first, int end) {
  for (int i = end; i-- > 0;) {
    layers_[i].index = i;
    const bool changed = markPlainRun(layers_[i], i + 1 < size() ? &layers_[i + 1] : nullptr);
    if (i < first && !changed) break;
    first = std::min(first, i);
  }
  if (readsHostLists()) return;
  copyPart(*backend_, layers_, residentLayers_, first, end);
  copyPart(*backend_, bounds_, residentBounds_, first, end);
  backend_->finish();
}

TerrainJob LayerTable::job(int first, int end) const {
  TerrainJob job{.grid = grid_,
                 .rect = Rect::of(grid_.size),
                 .rowScales = rowScales_.data(),
                 .layout = store_ ? store_->layout() : Layout::table,
                 .array = store_ ? store_->data() : nullptr,
                 .layers = firstLayer() + first,
                 .bounds = (readsHostLists() ? bounds_.data() : residentBounds_.data()) + first,
                 .layerCount = end - first,
                 .scope = Scope::sums};
  for (int i = first; i < end; ++i) job.scope = std::max(job.scope, layers_[i].blending.scope);
  return job;
}

Rect LayerTable::groundFor(const Run& run) const {
  if (run.first == run.end || !recipes_[run.first]->slopeMask) return run.rect;
  return run.rect.grown(1).within(Rect::of(grid_.size));
}

/// Returns the runs, top first. Layers that miss the cells are left out at either end, so that the rest may need less
/// of the kernel.
std::vector<LayerTable::Run> LayerTable::runsOf(const TerrainJob& job) const {
  const int lowest = static_cast<int>(job.layers - firstLayer());
  std::vector<Run> runs{{lowest, lowest, neededFor(job, job.rect)}};
  for (int i = lowest + job.layerCount; i-- > lowest;) {
    if (!bounds_[i].meets(groundFor(runs.back()))) continue;
    Run& run = runs.back();
    if (run.first < run.end && recipes_[run.first]->slopeMask) {
      runs.push_back({i, i + 1, groundFor(run)});
      continue;
    }
    if (run.first == run.end) run.end = i + 1;
    run.first = i;
  }
  return runs;
}

Rect LayerTable::groundFor(const TerrainJob& job) const { return groundFor(runsOf(job).back()); }

void LayerTable::run(TerrainJob job) {
  const std::vector<Run> runs = runsOf(job);
  const auto jobFor = [&](const Run& run, Rect rect, Field<const float> beneath) {
    TerrainJob part = this->job(run.first, run.end);
    part.rect = rect;
    part.beneath = part.ground = beneath;
    part.values = job.values;
    part.weights = job.weights;
    part.topLayers = job.topLayers;
    part.marksWeights = job.marksWeights;
    part.topLayerCells = job.topLayerCells.within(rect);
    return part;
  };

  const Field<float> work = runs.size() > 1 ? work_.over(*backend_, runs.back().rect) : Field<float>{};
  for (std::size_t n = runs.size(); --n > 0; job.beneath = work.readOnly()) {
    TerrainJob part = jobFor(runs[n], runs[n].rect, job.beneath);
    if (job.beneath.data == work.data) {
      // A run that works in place need only write within its bounds. Its slopes come from a copy, since it changes its
      // neighbours.
      Rect bounds;
      for (int i = runs[n].first; i < runs[n].end; ++i) bounds = bounds.joinedWith(bounds_[i].within(part.rect));
      part = jobFor(runs[n], bounds, job.beneath);
      TerrainJob copy = jobFor({}, groundFor(Run{runs[n].first, runs[n].end, bounds}), job.beneath);
      copy.heights = ground_.over(*backend_, copy.rect);
      backend_->buildTerrain(copy);
      part.ground = copy.heights.readOnly();
    }
    part.heights = work;
    backend_->buildTerrain(part);
  }
  TerrainJob last = jobFor(runs.front(), job.rect, job.beneath);
  last.heights = job.heights;
  last.vertices = job.vertices;
  backend_->buildTerrain(last);
}

void LayerTable::forEachPlaneRead(const TerrainJob& job,
                                  const std::function<void(const PlaneRef&, Rect, Rect)>& use) const {
  // A vector, or on a GPU a warp, also reads samples for some cells on either side.
  constexpr int spareColumns = 256;
  const Rect cells = groundFor(job);
  const int first = static_cast<int>(job.layers - firstLayer());
  for (int i = first; i < first + job.layerCount; ++i) {
    const Rect reached = cells.within(bounds_[i]);
    if (reached.empty()) continue;
    const Rect wider{reached.left - spareColumns, reached.top, reached.right + spareColumns, reached.bottom};
    const auto read = [&](const std::optional<PlaneUse>& part, const Plane& plane) {
      if (!part || plane.pitch == 0) return;
      use(part->plane, samplesUnder(layers_[i], plane, reached, grid_.size),
          samplesUnder(layers_[i], plane, wider, grid_.size));
    };
    read(recipes_[i]->heights, layers_[i].heights);
    read(recipes_[i]->mask, layers_[i].mask);
    read(recipes_[i]->rim, layers_[i].rim);
  }
}

std::size_t LayerTable::sampleBytes(int first) const {
  std::size_t bytes = 0;
  for (const Layer& layer : std::span(layers_).subspan(first)) {
    for (const Plane* plane : {&layer.heights, &layer.coverage, &layer.mask, &layer.rim}) {
      bytes += plane->size.cells() * bytesOf(plane->type);
    }
  }
  return bytes;
}

}  // namespace heightstack
