#include "app/terrain/terrain.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "app/terrain/loader.hpp"
#include "app/terrain/notes.hpp"
#include "app/terrain/recipes.hpp"
#include "kernels/lists.hpp"

namespace heightstack {

Terrain::Terrain(Stack stack, const Resources& resources, Purpose purpose, Progress& progress, bool forgiving)
    : stack_(std::make_unique<Stack>(std::move(stack))), resources_(resources), layout_(stack_->layout) {
  const Sources none;
  sources_ = std::make_unique<Sources>(*stack_, purpose == Purpose::editing ? &none : nullptr);
  site_ = std::make_unique<Site>(siteOf(*stack_, *sources_, forgiving));
  const std::size_t count = stack_->layers.size();
  plan_ = {*site_, std::vector<LayerPlan>(count)};
  recipes_.resize(count);
  lacking_.resize(count);
  resolveLayers(0, count);
  if (!forgiving) throwIfClashing(*stack_, plan_);

  loader_ = std::make_unique<Loader>(*stack_, *site_, *sources_, nullptr, purpose);
  choice_ = loader_->load(resources, nullptr, progress);
  if (loader_->bandRows() == grid().size.height) loader_.reset();
  if (!forgiving) checkReadable(*stack_, *sources_);
  composite_ = std::make_unique<Composite>(backend(), grid(), purpose == Purpose::editing);
  resolveLayers(0, count);
}

Terrain::Terrain(Terrain&& other) noexcept = default;
Terrain& Terrain::operator=(Terrain&& other) noexcept = default;
Terrain::~Terrain() = default;

void Terrain::update(const Stack& edited) {
  const auto [first, oldEnd, end] = differenceOf(stack_->layers, edited.layers);
  resizeWithin(stack_->layers, first, oldEnd, end - first);
  resizeWithin(plan_.layers, first, oldEnd, end - first);
  resizeWithin(recipes_, first, oldEnd, end - first);
  resizeWithin(lacking_, first, oldEnd, end - first);
  std::copy(edited.layers.begin() + first, edited.layers.begin() + end, stack_->layers.begin() + first);
  stack_->layout = edited.layout;
  stack_->layerLimit = edited.layerLimit;
  resolveLayers(first, end);
}

void Terrain::resolveLayers(std::size_t first, std::size_t end) {
  const auto resolveOne = [&](std::size_t i, const std::optional<Range>& baseRange) {
    Resolved resolved = resolve(stack_->layers[i], *sources_, *site_, baseRange);
    plan_.layers[i] = std::move(resolved.plan);
    recipes_[i] = std::move(resolved.recipe);
    lacking_[i] = static_cast<char>(resolved.wantsLoading);
  };
  const std::size_t count = stack_->layers.size();
  std::size_t base = 0;
  while (base < count && !stack_->uses(base)) ++base;
  if (base < count) resolveOne(base, std::nullopt);
  const std::optional<Range> baseRange = base < count ? plan_.layers[base].range : std::nullopt;
  const bool rangeMoved = std::exchange(baseRange_, baseRange) != baseRange;
  for (std::size_t i = 0; i < count; ++i) {
    if (i != base && (rangeMoved || (i >= first && i < end))) resolveOne(i, baseRange);
  }
  checkDatums(*stack_, *site_, plan_);
  listUsedLayers();
}

void Terrain::listUsedLayers() {
  used_.clear();
  for (std::size_t i = 0; i < recipes_.size(); ++i) {
    const std::optional<LayerRecipe>& recipe = recipes_[i];
    if (!stack_->uses(i) || !recipe || !plan_.layers[i].clash.empty()) continue;
    const LayerSettings& layer = stack_->layers[i];
    if (used_.size() == stacked_.size()) stacked_.emplace_back();
    stacked_[used_.size()] = {*recipe,
                              layer.align == Align::median ? std::optional(layer.offset.value_or(0)) : std::nullopt};
    used_.push_back(i);
  }
  stacked_.resize(used_.size());
}

bool Terrain::wantsLoading() const { return layout_ != stack_->layout || std::ranges::count(lacking_, 1) > 0; }

std::function<Sources(Progress&)> Terrain::loading() const {
  return [stack = *stack_, known = *sources_, site = *site_, resources = resources_,
          backend = &backend()](Progress& progress) {
    Sources sources(stack, &known);
    sources.settleOn(site, &known);
    Loader(stack, site, sources, &known, Purpose::editing).load(resources, backend, progress);
    return sources;
  };
}

void Terrain::adopt(Sources sources) {
  *sources_ = std::move(sources);
  layout_ = stack_->layout;
  for (const HeldSource& source : sources_->all()) {
    if (!source.rasters.empty()) layout_ = source.rasters.front()->samples.store->layout();
  }
  resolveLayers(0, stack_->layers.size());
  // It would hold on to samples that have been replaced.
  if (preview_) preview_->update(stacked_);
}

Composite& Terrain::composite() {
  composite_->update(stacked_);
  return *composite_;
}

Composite& Terrain::preview(int side) {
  const Grid coarse = grid().thinnedTo(side);
  if (!preview_ || preview_->grid() != coarse) preview_ = std::make_unique<Composite>(backend(), coarse, true);
  preview_->update(stacked_);
  return *preview_;
}

void Terrain::forEachBand(Progress& progress, const std::function<void(Rect)>& run) {
  const Size size = grid().size;
  const int rows = loader_ ? loader_->bandRows() : size.height;
  for (int top = 0; top < size.height; top += rows) {
    if (loader_ && loader_->moveTo(top, progress)) {
      resolveLayers(0, stack_->layers.size());
      composite().describeAgain();
    }
    run({0, top, size.width, std::min(top + rows, size.height)});
  }
}

void Terrain::buildHeights(HeightSink& sink, Progress& progress) {
  // A few rows at a time, so that the result takes next to no device memory.
  const int width = grid().size.width;
  const int rows = std::min(16 * rowsPerBand(width * sizeof(float)), grid().size.height);
  const bool onHost = backend().device() == Device::cpu;
  const Buffer<float> built(backend(), onHost ? 0 : Size{width, rows}.cells());
  forEachBand(progress, [&](Rect band) {
    Composite& layers = composite();
    for (int top = band.top; top < band.bottom; top += rows) {
      const Rect rect{0, top, width, std::min(top + rows, band.bottom)};
      const Rows heights = sink.roomFor(top, rect.size().height);
      layers.buildHeights(rect, layers.layerCount(),
                          Field<float>::over(rect, onHost ? heights.row<float>(0) : built.data()));
      if (!onHost) backend().copy(std::as_bytes(built.span().first(heights.size.cells())), heights.data);
      sink.take(heights);
    }
  });
}

std::vector<float> Terrain::heightsAt(int column, int row, Progress& progress) {
  std::vector<float> heights;
  forEachBand(progress, [&](Rect band) {
    if (row < band.top || row >= band.bottom) return;
    for (const std::vector<float>& after : composite().profile(std::array{Cell{column, row}}))
      heights.push_back(after[0]);
  });
  return heights;
}

std::vector<Earthworks> Terrain::earthworks(Progress& progress) {
  std::vector<Earthworks> totals(used_.size());
  forEachBand(progress, [&](Rect band) { addEarthworks(composite(), band, totals); });
  return totals;
}

GridSettings Terrain::pinnedGrid() const { return pinned(stack_->grid, *site_, sources_->siteLayersOf(*stack_)); }

std::vector<std::optional<double>> Terrain::alignments() {
  std::vector<std::optional<double>> shifts(stack_->layers.size());
  const Composite& layers = composite();
  for (std::size_t i = 0; i < used_.size(); ++i) shifts[used_[i]] = layers.alignmentOf(i);
  return shifts;
}

std::vector<std::string> Terrain::notes() { return notesOn(*stack_, plan_, alignments()); }

std::size_t Terrain::bytesResident() const {
  std::set<const PlaneStore*> stores;
  std::size_t bytes = 0;
  for (const HeldSource& source : sources_->all()) {
    for (const auto& raster : source.rasters) {
      if (stores.insert(raster->samples.store.get()).second) bytes += raster->samples.store->bytes();
    }
  }
  return bytes;
}

}  // namespace heightstack
