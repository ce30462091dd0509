#include "app/terrain/composite.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/lists.hpp"

namespace heightstack {
namespace {

/// Keeps the list short, and its rectangles apart.
void include(std::vector<Rect>& region, Rect rect) {
  constexpr std::size_t mostRects = 16;
  const auto joins = [&](Rect other) { return other.meets(rect) || region.size() >= mostRects; };
  for (auto other = std::ranges::find_if(region, joins); other != region.end();
       other = std::ranges::find_if(region, joins)) {
    rect = rect.joinedWith(*other);
    region.erase(other);
  }
  if (!rect.empty()) region.push_back(rect);
}

/// Where one layer has only moved to the other end of those that differ, its place now.
std::optional<std::size_t> movedLayer(const std::vector<StackedLayer>& old, const std::vector<StackedLayer>& now,
                                      const Difference& difference) {
  const auto [first, oldEnd, end] = difference;
  if (oldEnd != end || end < first + 2) return std::nullopt;
  const auto rose = [&](const auto& from, const auto& to) {
    return from[first] == to[end - 1] && std::equal(from.begin() + first + 1, from.begin() + end, to.begin() + first);
  };
  if (rose(old, now)) return end - 1;
  return rose(now, old) ? std::optional(first) : std::nullopt;
}

}  // namespace

Composite::Composite(Backend& backend, const Grid& grid, bool caches, std::vector<CellSize> rowCells)
    : table_(backend, grid, rowCells), rowCells_(std::move(rowCells)) {
  if (caches) cache_.emplace(grid);
}

double Composite::cellArea(int row) const {
  return rowCells_.empty() ? grid().cellWidth * grid().cellHeight : rowCells_[row].width * rowCells_[row].height;
}

LayerRecipe Composite::shiftedRecipe(std::size_t layer) const {
  LayerRecipe recipe = layers_[layer].recipe;
  if (const std::optional<double> shift = alignments_[layer].shift) recipe.offset += *shift;
  return recipe;
}

void Composite::update(const std::vector<StackedLayer>& layers) {
  const Difference difference = differenceOf(layers_, layers);
  if (difference.empty()) return;
  const auto [first, oldEnd, end] = difference;
  const bool isFresh = layers_.empty();
  const std::optional<std::size_t> moved = movedLayer(layers_, layers, difference);
  const bool keepsShift = oldEnd == first + 1 && end == oldEnd && layers_[first].alignsLike(layers[first]);
  changing_.clear();
  if (first == 0) markChanged(Rect::of(grid().size));
  for (std::size_t i = first; i < oldEnd && !moved; ++i) markChanged(boundsOf(i));

  resizeWithin(layers_, first, oldEnd, end - first);
  resizeWithin(alignments_, first, oldEnd, end - first);
  std::vector<LayerRecipe> recipes;
  for (std::size_t i = first; i < end; ++i) {
    layers_[i] = layers[i];
    if (!keepsShift) alignments_[i] = {};
    recipes.push_back(shiftedRecipe(i));
  }
  table_.replace(static_cast<int>(first), static_cast<int>(oldEnd), recipes);
  for (std::size_t i = moved.value_or(first); i < (moved ? *moved + 1 : end); ++i) markChanged(boundsOf(i));
  focus_ = static_cast<int>(first);
  if (cache_) cache_->dropAbove(focus_);
  try {
    spreadChanges(keepsShift ? end : first, end);
  } catch (...) {
    // A layer is left half measured, so the next update must start afresh.
    table_.replace(0, table_.size(), {});
    layers_.clear();
    alignments_.clear();
    throw;
  }
  // The top layer is the likeliest to be edited first.
  if (isFresh) focus_ = table_.size() - 1;
  for (const Rect rect : changing_) include(changes_, rect.grown(1).within(Rect::of(grid().size)));
}

void Composite::markChanged(Rect rect) { include(changing_, rect); }

void Composite::spreadChanges(std::size_t first, std::size_t endOfNew) {
  for (std::size_t i = first; i < layers_.size(); ++i) {
    const Rect reach = boundsOf(i);
    const auto isBeneath = [&](Rect rect) { return rect.grown(layers_[i].recipe.slopeMask ? 1 : 0).meets(reach); };
    if (layers_[i].alignsAt && (i < endOfNew || std::ranges::any_of(changing_, isBeneath))) {
      const Alignment alignment = i > 0 ? measure(static_cast<int>(i)) : Alignment{};
      if (std::exchange(alignments_[i], alignment).shift != alignment.shift || i < endOfNew) markChanged(reach);
      table_.replace(static_cast<int>(i), static_cast<int>(i) + 1, std::array{shiftedRecipe(i)});
    }
    if (!layers_[i].recipe.slopeMask) continue;
    for (const Rect rect : std::vector(changing_)) markChanged(rect.grown(1).within(reach));
  }
}

Alignment Composite::measure(int layer) {
  const Rect reach = table_.boundsOf(layer);
  if (reach.empty()) return {};
  return measureAlignment(layers_[layer].stable, [&](Stable side) {
    table_.replace(layer, layer + 1, std::array{layers_[layer].gauge(side)});
    SpillableRaster differences(reach, SampleType::f32, nullptr);
    buildHeights(differences.bufferFor(reach), layer + 1);
    forHost_ = {};
    return differences;
  });
}

std::vector<Rect> Composite::takeChanges() { return std::exchange(changes_, {}); }

bool Composite::prepareFor(std::size_t layer, std::chrono::milliseconds limit) {
  const auto deadline = std::chrono::steady_clock::now() + limit;
  focus_ = static_cast<int>(std::min(layer, layers_.size()));
  while (cache_ && !cache_->nextMissing(focus_).empty()) {
    if (std::chrono::steady_clock::now() >= deadline) return false;
    cache_->beneath(table_, focus_, cache_->nextMissing(focus_));
    backend().finish();
  }
  return true;
}

std::size_t Composite::bytesPerBuild() const {
  const int start = cache_ ? focus_ : 0;
  return table_.sampleBytes(start) + grid().size.cells() * (sizeof(float6) + (start > 0 ? sizeof(float) : 0));
}

void Composite::run(TerrainJob outputs, int count) {
  const int start = cache_ && focus_ <= count && outputs.topLayers.data == nullptr ? focus_ : 0;
  TerrainJob job = table_.job(start, count);
  job.rect = job.topLayerCells = outputs.rect;
  job.heights = outputs.heights;
  job.vertices = outputs.vertices;
  job.topLayers = outputs.topLayers;
  if (cache_) job.beneath = cache_->beneath(table_, start, table_.groundFor(job));
  table_.run(job);
}

void Composite::buildVertices(Rect rect, Field<float6> vertices) {
  run({.rect = rect, .vertices = vertices}, table_.size());
}

void Composite::buildHeights(Rect rect, std::size_t count, Field<float> heights) {
  run({.rect = rect, .heights = heights}, static_cast<int>(count));
}

void Composite::buildOnHost(const Piece& target, const std::function<void(Field<float>)>& build) {
  if (backend().device() == Device::cpu) return build(target.floats());
  const std::size_t cells = target.cells.size().cells();
  if (forHost_.size() < cells) forHost_ = Buffer<float>(backend(), cells);
  build(Field<float>::over(target.cells, forHost_.data()));
  const bool hasGaps = target.rows.pitch != target.rows.rowBytes();
  const Raster packed = hasGaps ? Raster(target.rows.size, SampleType::f32) : Raster();
  backend().copy(std::as_bytes(forHost_.span().first(cells)), (hasGaps ? packed.rows() : target.rows).data);
  if (hasGaps) copySamples(packed.rows(), target.rows);
}

void Composite::buildHeights(const Piece& heights, std::size_t count) {
  buildOnHost(heights, [&](Field<float> field) { buildHeights(heights.cells, count, field); });
}

std::vector<float> Composite::heightsIn(Rect rect, std::size_t count) {
  std::vector<float> heights(rect.size().cells());
  const auto bytes = std::as_writable_bytes(std::span(heights));
  buildHeights({rect, {bytes.data(), rect.size(), SampleType::f32, rect.size().width * sizeof(float)}}, count);
  return heights;
}

void Composite::buildTopLayers(const Piece& layers) {
  buildOnHost(layers, [&](Field<float> field) { buildTopLayers(layers.cells, field); });
}

void Composite::buildTopLayers(Rect rect, Field<float> layers) {
  run({.rect = rect, .topLayers = layers}, table_.size());
}

void Composite::forEachCover(Rect rect, const std::function<void(std::size_t, Rect, std::span<const float>)>& use) {
  // Each slope mask needs the layers beneath it one cell further.
  std::vector<Rect> needed(layers_.size());
  Rect around = rect;
  for (int layer = table_.size(); layer-- > 0;) {
    TerrainJob job = table_.job(layer, layer + 1);
    job.rect = around;
    needed[layer] = table_.boundsOf(layer).within(around);
    around = table_.groundFor(job);
  }
  const Buffer<float> ground(backend(), around.size().cells());
  const auto heights = Field<float>::over(around, ground.data());
  const auto copy = [&](Rect cells, Field<const float> from, Field<float> to) {
    backend().buildTerrain({.grid = grid(), .rect = cells, .scope = Scope::sums, .beneath = from, .heights = to});
  };
  ScratchHeights after;
  for (int layer = 0; layer < table_.size(); ++layer) {
    TerrainJob job = table_.job(layer, layer + 1);
    job.rect = needed[layer];
    if (job.rect.empty()) continue;
    const Rect covered = job.rect.within(rect);
    const Buffer<float> cover(backend(), covered.empty() ? 0 : covered.size().cells());
    job.topLayerCells = covered;
    job.topLayers = Field<float>::over(covered, cover.data());
    job.marksWeights = true;
    copy(covered, {}, job.topLayers);
    if (layer > 0) job.beneath = heights.readOnly();
    job.heights = after.over(backend(), job.rect);
    table_.run(job);
    copy(job.rect, job.heights.readOnly(), heights);
    if (!covered.empty()) use(layer, covered, cover.downloaded());
  }
}

void Composite::forEachGauge(
    Rect rect, std::span<const std::size_t> layers,
    const std::function<void(std::size_t, std::span<const float>, std::span<const float>)>& use) {
  const Buffer<float> ground(backend(), rect.size().cells());
  const Buffer<float> gauged(backend(), rect.size().cells());
  const auto heights = Field<float>::over(rect, ground.data());
  LayerTable gauges(backend(), grid());
  std::size_t built = 0;
  for (const std::size_t layer : layers) {
    // The ground rises by the one layer between, unless that needs its neighbours too.
    if (built > 0 && built + 1 == layer && !layers_[built].recipe.slopeMask) {
      TerrainJob job = table_.job(static_cast<int>(built), static_cast<int>(layer));
      job.rect = rect;
      job.beneath = heights.readOnly();
      job.heights = heights;
      table_.run(job);
    } else {
      buildHeights(rect, layer, heights);
    }
    built = layer;
    gauges.assign({LayerRecipe{}, layers_[layer].gauge()});
    TerrainJob job = gauges.job(1, 2);
    job.rect = rect;
    job.beneath = heights.readOnly();
    job.heights = Field<float>::over(rect, gauged.data());
    gauges.run(job);
    if (backend().device() == Device::cpu) {
      use(layer, ground.span(), gauged.span());
    } else {
      use(layer, ground.downloaded(), gauged.downloaded());
    }
  }
}

std::vector<std::vector<float>> Composite::profile(std::span<const Cell> cells) {
  // Each layer takes a job for each rectangle, so these are as large as they can be while holding little else.
  constexpr std::size_t spareCells = 4096;
  std::vector<std::vector<float>> heights(layers_.size());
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
    cells = cells.subspan(count);
  }
  return heights;
}

void Composite::profileWithin(Rect rect, std::span<const Cell> cells, std::vector<std::vector<float>>& heights) {
  std::vector<TerrainJob> jobs;
  for (int layer = table_.size(); layer-- > 0;) {
    if (!table_.boundsOf(layer).meets(rect)) continue;
    jobs.push_back(table_.job(layer, layer + 1));
    jobs.back().rect = rect;
    rect = table_.groundFor(jobs.back());
  }
  std::ranges::reverse(jobs);
  const std::size_t area = rect.size().cells();
  const Buffer<float> built(backend(), jobs.size() * area);
  for (std::size_t n = 0; n < jobs.size(); ++n) {
    if (n > 0) jobs[n].beneath = jobs[n - 1].heights.readOnly();
    jobs[n].heights = Field<float>::over(rect, built.data() + n * area);
    table_.run(jobs[n]);
  }

  const std::vector<float> values = built.downloaded();
  std::size_t done = 0;
  for (int layer = 0; layer < table_.size(); ++layer) {
    if (done < jobs.size() && jobs[done].layers == table_.job(layer, layer).layers) ++done;
    const auto after = Field<const float>::over(rect, values.data() + (done - 1) * area);
    for (const auto [column, row] : cells) heights[layer].push_back(*after.at(column, row));
  }
}

}  // namespace heightstack
