#include "app/terrain/composite.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>
#include <utility>

#include "kernels/lists.hpp"

namespace heightstack {
namespace {

void include(Region& region, Rect rect) {
  constexpr std::size_t mostRects = 16;
  if (rect.empty()) return;
  const auto joins = [&](Rect other) { return other.meets(rect) || region.size() >= mostRects; };
  for (auto other = std::ranges::find_if(region, joins); other != region.end();
       other = std::ranges::find_if(region, joins)) {
    rect = rect.joinedWith(*other);
    region.erase(other);
  }
  region.push_back(rect);
}

void include(Region& region, const Region& more) {
  for (const Rect rect : more) include(region, rect);
}

/// Returns whether a layer's result changes exactly where its ground does.
bool onlyPassesChangesOn(const StackedLayer& layer) {
  const LayerRecipe& recipe = layer.recipe;
  return !recipe.isBase && !recipe.readsValues && !recipe.readsWeights && !recipe.slopeMask && !layer.needsMeasuring();
}

/// If the only difference is that one layer moved from one end of the span to the other, returns its new index.
std::optional<std::size_t> movedLayer(std::span<const SharedLayer> old, std::span<const SharedLayer> now,
                                      const Difference& difference) {
  const auto [first, oldEnd, end] = difference;
  // A shape's bounds follow from its ground, which changes as it or another layer moves.
  const auto isShape = [](const SharedLayer& layer) { return static_cast<bool>(layer->shape); };
  if (oldEnd != end || end < first + 2 || std::any_of(&now[first], &now[end - 1] + 1, isShape)) return std::nullopt;
  const auto rose = [&](const auto& from, const auto& to) {
    return from[first] == to[end - 1] && std::equal(from.begin() + first + 1, from.begin() + end, to.begin() + first);
  };
  if (rose(old, now)) return end - 1;
  return rose(now, old) ? std::optional(first) : std::nullopt;
}

/// Returns whether layers that an edit leaves alone may yet lie on other ground, or in other groups, than they did.
bool changesTree(std::span<const SharedLayer> old, std::span<const SharedLayer> now) {
  if (old.size() == 1 && now.size() == 1)
    return old[0]->isGroup != now[0]->isGroup || old[0]->nesting != now[0]->nesting ||
           old[0]->recipe.isBase != now[0]->recipe.isBase;
  const int nesting = (old.empty() ? now : old).front()->nesting;
  const auto isUnlike = [&](const SharedLayer& layer) {
    return layer->isGroup || layer->recipe.isBase || layer->nesting != nesting;
  };
  return std::ranges::any_of(old, isUnlike) || std::ranges::any_of(now, isUnlike);
}

/// Returns a layer's inputs other than its ground, each as the number of layers after which that result is ready.
std::vector<std::size_t> otherInputsOf(const StackedLayer& layer, std::size_t index) {
  std::vector<std::size_t> counts = layer.namedLayers(index);
  for (std::size_t& count : counts) ++count;
  if (layer.isGroup) counts.insert(counts.begin(), index);
  return counts;
}

Piece pieceOver(std::vector<float>& values, Rect cells) {
  values.resize(cells.size().cells());
  return {cells,
          {std::as_writable_bytes(std::span(values)).data(), cells.size(), SampleType::f32,
           cells.size().width * sizeof(float)}};
}

}  // namespace

Composite::Composite(Backend& backend, const Grid& grid, Caching caching, std::vector<CellSize> rowCells)
    : evaluator_(backend, grid, std::move(caching), std::move(rowCells)), computePool_(backend) {}

double Composite::cellArea(int row) const {
  const std::vector<CellSize>& rows = graph().rowCells();
  return rows.empty() ? grid().cellWidth * grid().cellHeight : rows[row].width * rows[row].height;
}

void Composite::update(const std::vector<SharedLayer>& layers) {
  edit(layers);
  Progress progress;
  measureStale(progress);
}

void Composite::edit(const std::vector<SharedLayer>& layers) {
  const std::span ground = std::span(layers).first(groundCountOf(layers));
  const std::span materials = std::span(layers).subspan(ground.size());
  const std::span old(graph().sharedLayers());
  if (std::ranges::equal(old.subspan(layerCount()), materials)) return editGround(ground);
  // Masks find layers by their distance, so the old materials must not outlast the old ground.
  if (std::ranges::equal(old.first(layerCount()), ground)) {
    evaluator_.setFocus(layerCount());
  } else {
    editMaterials({});
    editGround(ground);
  }
  editMaterials(materials);
}

void Composite::editMaterials(std::span<const SharedLayer> materials) {
  const std::size_t count = layerCount();
  const std::span old = std::span(graph().sharedLayers()).subspan(count);
  const Difference difference = differenceOf(old, materials);
  if (difference.empty()) return;
  const auto [first, oldEnd, end] = difference;
  const bool isOne = oldEnd == first + 1 && end == oldEnd && !materials[first]->measured;
  const auto drawn = isOne ? changesByDrawing(*old[first], *materials[first], grid()) : std::nullopt;
  const bool staysMeasured = isOne && isStale_[count + first] == 0 && old[first]->measuresLike(*materials[first]);
  include(materialChanges_, drawn.value_or(Region{Rect::of(grid().size)}));
  replaceLayers(count + first, count + oldEnd, materials.subspan(first, end - first),
                staysMeasured ? graph().measurementOf(count + first) : nullptr, staysMeasured);
}

void Composite::replaceLayers(std::size_t first, std::size_t end, std::span<const SharedLayer> layers,
                              const std::shared_ptr<const Measurement>& kept, bool staysMeasured) {
  try {
    evaluator_.replace(first, end, layers, kept);
  } catch (...) {
    // The table is left half replaced, so the next edit must start afresh.
    evaluator_ = Evaluator(backend(), grid(), evaluator_.caching(), graph().rowCells());
    isStale_.clear();
    throw;
  }
  resizeWithin(isStale_, first, end, layers.size());
  for (std::size_t i = 0; i < layers.size(); ++i)
    isStale_[first + i] =
        static_cast<char>(layers[i]->needsMeasuring() && !layers[i]->measured && !(staysMeasured && kept));
}

void Composite::editGround(std::span<const SharedLayer> layers) {
  const std::span old = std::span(graph().sharedLayers()).first(layerCount());
  const Difference difference = differenceOf(old, layers);
  if (difference.empty()) return;
  const auto [first, oldEnd, end] = difference;
  const bool isFresh = old.empty();
  isAllNew_ = isFresh;
  const std::span added = std::span(layers).subspan(first, end - first);
  const bool keepsTree = !isFresh && !changesTree(std::span(old).subspan(first, oldEnd - first), added);
  const bool isOneLayer = keepsTree && oldEnd == first + 1 && end == oldEnd && !added[0]->measured;
  const auto drawn = isOneLayer ? changesByDrawing(*old[first], *added[0], grid()) : std::nullopt;
  const bool isWhole = !keepsTree || (first == 0 && !drawn);
  const bool keepsGround = !isWhole && oldEnd == first + 1 && end == oldEnd;
  const std::optional<std::size_t> moved = movedLayer(old, layers, difference);
  const bool staysMeasured = keepsGround && isOneLayer && isStale_[first] == 0 && old[first]->measuresLike(*added[0]);
  // A shape keeps its last fit until it has a new one, so that only what differs between them is rebuilt.
  const bool keepsFit = isOneLayer && old[first]->shape && added[0]->shape;
  const auto kept = staysMeasured || keepsFit ? graph().measurementOf(first) : nullptr;
  Region edited;
  include(edited, isWhole ? Region{Rect::of(grid().size)} : drawn.value_or(Region()));
  if (!moved && !drawn) includeDomains(edited, first, oldEnd);
  replaceLayers(first, oldEnd, added, kept, staysMeasured);
  if (!drawn) includeDomains(edited, moved.value_or(first), moved ? *moved + 1 : end);
  noteChanges(isFresh ? edited : spreadChanges(first, end, edited, keepsGround));
  // The top layer is the likeliest to be edited first.
  evaluator_.setFocus(isFresh ? layers.size() - 1 : first);
}

void Composite::includeDomains(Region& region, std::size_t first, std::size_t end) const {
  for (std::size_t i = first; i < end; ++i) {
    // A shape changes nothing until it has been fitted. A mask that names a layer sees its weight wherever it has one,
    // even where it changes nothing.
    if (!graph().layer(i).shape || graph().measurementOf(i))
      include(region, graph().table().boundsOf(static_cast<int>(i)));
  }
}

Region Composite::spreadChanges(std::size_t first, std::size_t end, const Region& edited, bool keepsGround) {
  const Rect whole = Rect::of(grid().size);
  const bool isWhole = edited == Region{whole};
  // The key is the number of layers after which the region holds. A missing count has the region of the one before.
  std::map<std::size_t, Region> changedAfter{{0, {}}};
  changedAfter[first] = edited;
  const auto regionAfter = [&](std::size_t count) -> const Region& {
    return std::prev(changedAfter.upper_bound(count))->second;
  };

  for (std::size_t i = first; i < layerCount(); ++i) {
    const StackedLayer& layer = graph().layer(i);
    if (i >= end && onlyPassesChangesOn(layer)) continue;
    const bool hasSameInputs = keepsGround && i == first;
    Region ground = graph().groundOf(i) == 0 || hasSameInputs ? Region() : regionAfter(graph().groundOf(i));
    // Where the tree has changed, the ground that a group starts from may have changed too.
    if (isWhole && layer.isGroup && !hasSameInputs && graph().groundOf(i) <= end) ground = edited;
    Region others;
    for (const std::size_t count : otherInputsOf(layer, i)) include(others, regionAfter(count));
    Region changed = spreadThrough(i, ground, hasSameInputs ? Region() : others);
    if (i < end) include(changed, edited);
    changedAfter[i + 1] = std::move(changed);
  }
  for (std::size_t i = layerCount(); i < graph().layers().size(); ++i) {
    Region others;
    for (const std::size_t count : otherInputsOf(graph().layer(i), i)) include(others, regionAfter(count));
    include(materialChanges_, spreadThrough(i, regionAfter(layerCount()), others));
  }
  return regionAfter(layerCount());
}

Region Composite::spreadThrough(std::size_t index, const Region& ground, const Region& others) {
  const StackedLayer& layer = graph().layer(index);
  const Rect domain = graph().table().boundsOf(static_cast<int>(index));
  Region own;
  for (const Rect rect : ground) {
    evaluator_.invalidate(index, rect);
    include(own, withHalo(rect, graph().haloOf(index), grid().size).within(domain));
  }
  for (const Rect rect : others) {
    evaluator_.invalidateSoil(index, rect);
    include(own, rect.within(domain));
  }
  if (!layer.measured && becomesStale(index, ground, own)) isStale_[index] = 1;
  include(own, ground);
  return own;
}

bool Composite::becomesStale(std::size_t index, const Region& ground, const Region& own) const {
  const StackedLayer& layer = graph().layer(index);
  const std::shared_ptr<const Measurement>& measured = graph().measurementOf(index);
  const auto wasSampled = [&](Rect rect) { return rect.meets(measured->shape->sampled); };
  if (measured && measured->shape && std::ranges::any_of(ground, wasSampled)) return true;
  return ((layer.alignsAt || (layer.scatter && !layer.masks.empty())) && !own.empty()) ||
         (layer.readsWholeGround() && !ground.empty());
}

void Composite::noteChanges(const Region& region) {
  for (const Rect rect : region) include(changes_, withHalo(rect, {1, 1}, grid().size));
}

void Composite::measureStale(Progress& progress, std::size_t end) {
  const int focus = evaluator_.focus();
  int count = 0;
  for (std::size_t layer = 0; layer < std::min(end, isStale_.size()); ++layer) {
    if (isStale_[layer] == 0) continue;
    // Where many layers are measured, the kept ground rises with them, so that each is applied only once.
    if (++count > 2) evaluator_.setFocus(graph().groundOf(layer));
    const Region changed = remeasure(layer, progress);
    isStale_[layer] = 0;
    if (layer >= layerCount()) {
      include(materialChanges_, changed);
    } else if (!changed.empty() && !isAllNew_) {
      noteChanges(spreadChanges(layer + 1, layer + 1, changed, false));
    }
  }
  isAllNew_ = false;
  evaluator_.setFocus(focus);
}

void Composite::catchUpBeneath(std::size_t layer) {
  Progress progress;
  measureStale(progress, layer);
}

std::size_t Composite::pendingWork() {
  // A measurement goes through host memory. On a GPU, operators with a halo take too little time to count.
  constexpr double measuringCost = 8;
  constexpr double stationCost = 400;
  const bool isOnCpu = backend().device() == Device::cpu;
  std::size_t cells = isOnCpu ? evaluator_.missingMapCells() : 0;
  for (std::size_t i = 0; i < isStale_.size(); ++i) {
    if (isStale_[i] == 0) continue;
    const StackedLayer& layer = graph().layer(i);
    const double work =
        (layer.filter ? workOf(*layer.filter) : 0) + routingOctaves * static_cast<double>(layer.flows().size());
    const Size size = layer.readsWholeGround() ? grid().size : graph().boundsOf(i).size();
    if (layer.shape) cells += static_cast<std::size_t>(stationCost * stationCountOf(*layer.shape, grid()));
    if (layer.readsWholeGround() || layer.alignsAt || (layer.scatter && !layer.masks.empty()))
      cells += static_cast<std::size_t>(measuringCost + work / (isOnCpu ? 2 : 32)) * size.cells();
  }
  return cells;
}

void Composite::catchUp(Progress& progress) {
  measureStale(progress);
  evaluator_.fillMaps(progress);
  backend().finish();
}

Region Composite::remeasure(std::size_t layer, Progress& progress) {
  const std::shared_ptr<const Measurement> before = graph().measurementOf(layer);
  const auto build = [&](Rect cells, std::optional<Stable> side) {
    SpillableRaster raster(cells, SampleType::f32, nullptr);
    // Building in bands keeps the back end's memory use small.
    const int rows = std::max(64 * rowsPerBand(cells.size().width * sizeof(float)), 8 * graph().haloRows());
    forEachBand(cells, rows, [&](Rect band) {
      progress.advance(0);
      buildForMeasuring(raster.bufferFor(band), layer, side);
    });
    return raster;
  };
  const Measurer measurer{grid(),
                          graph().rowCells(),
                          build,
                          [&](const auto& work) { compute(progress, work); },
                          [&](auto measurement) { evaluator_.setMeasurement(layer, std::move(measurement)); },
                          evaluator_.caching().results.get(),
                          [&](CellSampler& sampler) { sample(layer, sampler, sampler.bounds()); },
                          std::span(graph().measurements()).first(layer),
                          layer - std::min(layer, layerCount())};
  measurer.measure(graph().layer(layer), graph().boundsOf(layer));
  if (!graph().layer(layer).shape) forHost_ = {};
  const Measurement& now = *graph().measurementOf(layer);
  Region changed;
  if (!before || !before->actsLike(now)) includeDomains(changed, layer, layer + 1);
  if (before && before->shape && now.shape) include(changed, changesBetween(*before->shape, *now.shape, grid()));
  return changed;
}

void Composite::compute(Progress& progress, const std::function<void(const ComputeContext&)>& work) {
  // A small grid may be a preview, which is worked on in every frame, and so keeps its memory.
  constexpr std::size_t mostKeptCells = 1'100'000;
  MapPool passing(backend());
  const Caching& caching = evaluator_.caching();
  work({grid().size.cells() <= mostKeptCells ? &computePool_ : &passing, &progress, nullptr, caching.workBytes,
        caching.hostWorkBytes});
}

Region Composite::takeChanges() { return std::exchange(changes_, {}); }

bool Composite::prepareFor(std::size_t layer, std::chrono::milliseconds limit) {
  const auto deadline = std::chrono::steady_clock::now() + limit;
  evaluator_.setFocus(std::min(layer, layerCount()));
  while (evaluator_.fillSomeGround()) {
    backend().finish();
    if (std::chrono::steady_clock::now() >= deadline) return false;
  }
  return true;
}

std::size_t Composite::bytesPerBuild() const {
  const int start = evaluator_.focus();
  return graph().table().sampleBytes(start) + grid().size.cells() * (sizeof(float6) + (start > 0 ? sizeof(float) : 0));
}

void Composite::buildVertices(Rect rect, Field<float6> vertices) {
  evaluator_.build({.rect = rect, .vertices = vertices}, layerCount());
}

void Composite::buildHeights(Rect rect, std::size_t count, Field<float> heights) {
  evaluator_.build({.rect = rect, .heights = heights}, count);
}

void Composite::buildTopLayers(Rect rect, Field<float> layers) {
  evaluator_.build({.rect = rect, .topLayers = layers}, layerCount());
}

void Composite::buildOnHost(std::span<const Piece* const> targets,
                            const std::function<void(std::span<const Field<float>>)>& build) {
  auto fields = targets | std::views::transform(&Piece::floats) | std::ranges::to<std::vector>();
  if (backend().device() == Device::cpu) return build(fields);
  const std::size_t cells = targets[0]->cells.size().cells();
  if (forHost_.size() < cells * targets.size()) forHost_ = Buffer<float>(backend(), cells * targets.size());
  for (std::size_t i = 0; i < targets.size(); ++i)
    fields[i] = Field<float>::over(targets[i]->cells, forHost_.data() + i * cells);
  build(fields);
  for (std::size_t i = 0; i < targets.size(); ++i) {
    const Rows& rows = targets[i]->rows;
    const bool hasGaps = rows.pitch != rows.rowBytes();
    const Raster packed = hasGaps ? Raster(rows.size, SampleType::f32) : Raster();
    backend().copy(std::as_bytes(forHost_.span().subspan(i * cells, cells)), (hasGaps ? packed.rows() : rows).data);
    if (hasGaps) copySamples(packed.rows(), rows);
  }
}

void Composite::buildOnHost(const Piece& target, const std::function<void(Field<float>)>& build) {
  buildOnHost(std::array{&target}, [&](std::span<const Field<float>> fields) { build(fields[0]); });
}

void Composite::buildMaterials(const Piece& heights, const Piece& colours, std::span<const Piece> weights) {
  std::vector targets{&heights, &colours};
  for (const Piece& piece : weights) targets.push_back(&piece);
  buildOnHost(targets, [&](std::span<const Field<float>> fields) {
    MixMaterials job{.cells = heights.cells, .colours = fields[1]};
    std::ranges::copy(fields.subspan(2), job.weights);
    evaluator_.buildMaterials(job, fields[0]);
  });
}

std::vector<float> Composite::downloaded(Field<const float> field, Rect cells) {
  std::vector<float> values;
  buildOnHost(pieceOver(values, cells), [&](Field<float> target) { evaluator_.copy(field, {target, cells}); });
  return values;
}

void Composite::buildHeights(const Piece& heights, std::size_t count) {
  buildOnHost(heights, [&](Field<float> field) { buildHeights(heights.cells, count, field); });
}

std::vector<float> Composite::heightsIn(Rect rect, std::size_t count) {
  std::vector<float> heights;
  buildHeights(pieceOver(heights, rect), count);
  return heights;
}

void Composite::buildTopLayers(const Piece& layers) {
  buildOnHost(layers, [&](Field<float> field) { buildTopLayers(layers.cells, field); });
}

void Composite::buildWeights(const Piece& weights, std::size_t layer) {
  buildOnHost(weights, [&](Field<float> field) {
    if (layer >= layerCount())
      return evaluator_.buildMaterials({.cells = weights.cells, .cover = field}, {}, layer - layerCount());
    const Rect cells = weights.cells.within(graph().table().boundsOf(static_cast<int>(layer)));
    if (cells != weights.cells) evaluator_.copy({}, {field, weights.cells});
    if (!cells.empty()) evaluator_.buildVariant(layer, graph().weightOf(layer), {field, cells});
  });
}

void Composite::buildSoilMoved(const Piece& metres, std::size_t layer, SoilMoved soil) {
  buildOnHost(metres, [&](Field<float> field) { evaluator_.buildSoilMoved(layer, soil, {field, metres.cells}); });
}

void Composite::buildForMeasuring(const Piece& piece, std::size_t layer, std::optional<Stable> side) {
  if (!side) return buildHeights(piece, graph().groundOf(layer));
  buildOnHost(piece, [&](Field<float> field) {
    evaluator_.buildVariant(layer, graph().layer(layer).differenceRecipe(*side), {field, piece.cells});
  });
}

void Composite::forEachCover(Rect rect, const HostVisitor& use) {
  evaluator_.forEachLayer(rect, true, [&](const LayerEffect& effect) {
    if (!isNested(effect.layer)) use(effect.layer, effect.cells, downloaded(effect.cover, effect.cells));
  });
}

void Composite::forEachThickness(Rect rect, const HostVisitor& use) {
  LayerTable differences(backend(), grid());
  differences.assign({LayerRecipe{}, {.readsValues = true, .blend = Blend::difference}});
  std::vector<float> thicknesses;
  evaluator_.forEachLayer(rect, false, [&](const LayerEffect& effect) {
    buildOnHost(pieceOver(thicknesses, effect.cells), [&](Field<float> target) {
      TerrainJob job = differences.job(1, effect.before.data == nullptr || takesDifference(effect.layer) ? 1 : 2);
      job.rect = effect.cells;
      job.beneath = effect.after;
      job.values = {effect.before, effect.cells};
      job.heights = target;
      differences.run(job);
    });
    use(effect.layer, effect.cells, thicknesses);
  });
}

void Composite::forEachDifference(
    Rect rect, std::span<const std::size_t> layers,
    const std::function<void(std::size_t, std::span<const float>, std::span<const float>)>& use) {
  LayerTable table(backend(), grid());
  std::vector<float> differences;
  evaluator_.forEachLayer(rect, false, [&](const LayerEffect& effect) {
    if (!std::ranges::binary_search(layers, effect.layer)) return;
    table.assign({LayerRecipe{}, graph().layer(effect.layer).differenceRecipe()});
    buildOnHost(pieceOver(differences, effect.cells), [&](Field<float> target) {
      TerrainJob job = table.job(1, 2);
      job.rect = effect.cells;
      job.beneath = effect.before;
      job.heights = target;
      table.run(job);
    });
    use(effect.layer, downloaded(effect.before, effect.cells), differences);
  });
}

std::vector<std::vector<float>> Composite::profile(std::span<const Cell> cells, ProfileOf what) {
  // Each layer takes a job for each rectangle, so rectangles are as large as they can be with few unwanted cells.
  constexpr std::size_t spareCells = 4096;
  const std::size_t total = cells.size();
  std::vector<std::vector<float>> heights(layerCount());
  while (!cells.empty()) {
    Rect rect;
    std::size_t count = 0;
    for (; count < cells.size(); ++count) {
      const auto [column, row] = cells[count];
      const Rect grown = rect.joinedWith({column, row, column + 1, row + 1});
      if (grown.size().cells() > spareCells + 4 * count) break;
      rect = grown;
    }
    profileWithin(rect, cells.first(count), heights);
    if (what == ProfileOf::strata) takeWear(rect, cells.first(count), heights);
    cells = cells.subspan(count);
  }
  for (std::size_t layer = 0; layer < heights.size() && what != ProfileOf::everyLayer; ++layer) {
    if (isNested(layer)) heights[layer] = layer > 0 ? heights[layer - 1] : std::vector(total, voidHeight);
  }
  return heights;
}

/// The last heights of each layer are those of these cells.
void Composite::takeWear(Rect rect, std::span<const Cell> cells, std::vector<std::vector<float>>& heights) {
  std::vector<float> wear;
  for (std::size_t layer = 1; layer < layerCount(); ++layer) {
    if (!graph().layer(layer).movesSoil() || isNested(layer) || !graph().boundsOf(layer).meets(rect)) continue;
    const Piece piece = pieceOver(wear, rect);
    buildSoilMoved(piece, layer, {.isWear = true});
    const std::span beneath = std::span(heights[layer - 1]).last(cells.size());
    for (std::size_t i = 0; i < cells.size(); ++i) beneath[i] -= *piece.floats().at(cells[i].column, cells[i].row);
  }
}

void Composite::profileWithin(Rect rect, std::span<const Cell> cells, std::vector<std::vector<float>>& heights) {
  // The results wait side by side in the back end's memory, so that one copy brings them all.
  const std::size_t area = rect.size().cells();
  std::vector<std::size_t> slots(layerCount());
  std::size_t count = 0;
  for (std::size_t layer = 0; layer < slots.size(); ++layer)
    slots[layer] = graph().boundsOf(layer).meets(rect) ? count++ : 0;
  const Buffer<float> built(backend(), count * area);
  evaluator_.forEachLayer(rect, false, [&](const LayerEffect& effect) {
    evaluator_.copy(effect.after, {Field<float>::over(rect, built.data() + slots[effect.layer] * area), effect.cells});
  });

  const std::vector<float> values = built.downloaded();
  for (std::size_t layer = 0; layer < slots.size(); ++layer) {
    const auto after = Field<const float>::over(rect, values.data() + slots[layer] * area);
    for (const auto [column, row] : cells) {
      const bool isChanged = graph().boundsOf(layer).holds({column, row, column + 1, row + 1});
      const std::size_t index = heights[layer].size();
      heights[layer].push_back(isChanged ? *after.at(column, row) : heights[graph().groundOf(layer) - 1][index]);
    }
  }
}

}  // namespace heightstack
