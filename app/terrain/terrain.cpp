#include "app/terrain/terrain.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "app/terrain/band_loader.hpp"
#include "app/terrain/loader.hpp"
#include "app/terrain/notes.hpp"
#include "app/terrain/recipes.hpp"
#include "kernels/lists.hpp"

namespace heightstack {

Terrain::Terrain(Stack stack, const Resources& resources, Purpose purpose, Progress& progress, bool forgiving)
    : stack_(std::make_unique<Stack>(std::move(stack))), resources_(resources), layout_(stack_->layout) {
  const Sources none;
  sources_ = std::make_unique<Sources>(*stack_, purpose == Purpose::editing ? &none : nullptr);
  const Sources unplaced = purpose == Purpose::heights ? Sources() : *sources_;
  fullGridSpec_ = gridSpecOf(*stack_, *sources_, forgiving);
  gridSpec_ = std::make_unique<GridSpec>(fullGridSpec_);
  const std::size_t count = stack_->layers.size();
  plan_ = {*gridSpec_, std::vector<LayerPlan>(count)};
  recipes_.resize(count);
  lacking_.resize(count);
  resolveLayers(0, count);
  if (!forgiving) throwIfClashing(*stack_, plan_);

  if (purpose == Purpose::heights) {
    bands_ = std::make_unique<BandLoader>(*stack_, *gridSpec_, *sources_, resources);
    spillPool_ = bands_->spillPool();
  } else {
    loadWhole(unplaced, purpose, progress);
    if (!forgiving) checkReadable(*stack_, *sources_);
    composite_ = std::make_unique<Composite>(backend(), grid(), purpose == Purpose::editing, gridSpec_->rowCells());
  }
  resolveLayers(0, count);
}

void Terrain::loadWhole(const Sources& unplaced, Purpose purpose, Progress& progress) {
  constexpr int leastSide = 65;
  const Size full = fullGridSpec_.grid.size;
  std::string shortage;
  for (int step = 1;;) {
    try {
      choice_ = Loader(*stack_, *gridSpec_, *sources_, nullptr, purpose).load(resources_, nullptr, progress);
      break;
    } catch (const OutOfMemory& failure) {
      if (shortage.empty()) shortage = failure.what();
    } catch (const DeviceFailure& failure) {
      if (std::exchange(resources_.device, Device::cpu)) throw;
      ownNotes_.push_back(describeFallback(failure));
      *sources_ = unplaced;
      sources_->settleOn(*gridSpec_, nullptr);
      continue;
    } catch (const FileError&) {
      sources_->checkUnchanged();
      throw;
    }
    step += divideUp(step, 4);
    const int side = (std::max(full.width, full.height) - 1) / step + 1;
    if (side < leastSide) throw OutOfMemory(shortage + "; allow more, or use fewer --layers");
    static_cast<GridSpec&>(plan_) = *gridSpec_ = withGrid(fullGridSpec_, fullGridSpec_.grid.thinnedTo(side));
    *sources_ = unplaced;
    sources_->settleOn(*gridSpec_, nullptr);
  }
  if (purpose == Purpose::picture) sources_->checkUnchanged();
  if (shortage.empty()) return;
  ownNotes_.push_back(fmt::format("shown at a reduced resolution, {} x {}, while exports keep all {} x {} cells ({})",
                                  grid().size.width, grid().size.height, full.width, full.height, shortage));
}

const BackendChoice& Terrain::choice() const { return bands_ ? bands_->choice() : choice_; }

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
  const std::size_t base = stack_->base();
  const auto resolveOne = [&](std::size_t i, const std::optional<Range>& baseRange) {
    Resolved resolved = resolve(stack_->layers[i], i == base, *sources_, *gridSpec_, baseRange);
    plan_.layers[i] = std::move(resolved.plan);
    recipes_[i] = std::move(resolved.recipe);
    lacking_[i] = static_cast<char>(resolved.wantsLoading);
  };
  const std::size_t count = stack_->layers.size();
  if (base < count) resolveOne(base, std::nullopt);
  const std::optional<Range> baseRange = base < count ? plan_.layers[base].range : std::nullopt;
  const bool rangeMoved = std::exchange(baseRange_, baseRange) != baseRange;
  for (std::size_t i = 0; i < count; ++i) {
    if (i != base && (rangeMoved || plan_.layers[i].isBase || (i >= first && i < end))) resolveOne(i, baseRange);
  }
  checkDatums(*stack_, *gridSpec_, plan_);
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
                              layer.align == Align::median ? std::optional(layer.offset.value_or(0)) : std::nullopt,
                              layer.mask.isSet() ? layer.stable : Stable::all};
    // A band cannot measure its own shift.
    if (StackedLayer& stacked = stacked_[used_.size()]; used_.size() < alignments_.size() && stacked.alignsAt) {
      stacked.recipe.offset += alignments_[used_.size()].shift.value_or(0);
      stacked.alignsAt.reset();
    }
    used_.push_back(i);
  }
  stacked_.resize(used_.size());
}

bool Terrain::wantsLoading() const { return layout_ != stack_->layout || std::ranges::count(lacking_, 1) > 0; }

std::function<Sources(Progress&)> Terrain::loading() const {
  return [stack = *stack_, known = *sources_, gridSpec = *gridSpec_, resources = resources_,
          backend = &backend()](Progress& progress) {
    Sources sources(stack, &known);
    sources.settleOn(gridSpec, &known);
    Loader(stack, gridSpec, sources, &known, Purpose::editing).load(resources, backend, progress);
    return sources;
  };
}

void Terrain::adopt(Sources sources) {
  *sources_ = std::move(sources);
  layout_ = stack_->layout;
  for (const LoadedSource& source : sources_->all()) {
    if (!source.rasters.empty()) layout_ = source.rasters.front()->samples.store->layout();
  }
  resolveLayers(0, stack_->layers.size());
  // It would hold on to samples that have been replaced.
  if (preview_) preview_->update(stacked_);
}

Composite& Terrain::compositeOf(const std::vector<StackedLayer>& layers) {
  if (!composite_) composite_ = std::make_unique<Composite>(backend(), grid(), false, gridSpec_->rowCells());
  composite_->update(layers);
  return *composite_;
}

Composite& Terrain::preview(int side) {
  const Grid coarse = grid().thinnedTo(side);
  if (!preview_ || preview_->grid() != coarse)
    preview_ = std::make_unique<Composite>(backend(), coarse, true, withGrid(*gridSpec_, coarse).rowCells());
  preview_->update(stacked_);
  return *preview_;
}

void Terrain::withFallback(const std::function<void()>& work) {
  try {
    try {
      return work();
    } catch (const std::runtime_error& failure) {
      if (resources_.device || !mayBlameGpu(failure, backend())) throw;
      ownNotes_.push_back(describeFallback(failure));
      composite_.reset();
      bands_->moveToCpu(failure.what());
    }
    work();
  } catch (const FileError&) {
    sources_->checkUnchanged();
    throw;
  }
}

bool Terrain::buildsWholeRows(Progress& progress) {
  bool isSo = true;
  if (bands_) withFallback([&] { isSo = bands_->takesWholeRows(progress); });
  return isSo;
}

void Terrain::runBands(Rect area, std::size_t layers, Progress& progress, const std::function<void(Rect)>& run) {
  progress.expect(area.size().cells());
  std::size_t done = 0;
  std::size_t reached = 0;
  const auto runPieces = [&](Rect band) {
    forEachBand(band, 16 * rowsPerBand(band.size().width * sizeof(float)), [&](Rect piece) {
      if (reached++ < done) return;
      run(piece);
      ++done;
      progress.advance(piece.size().cells());
    });
  };
  if (!bands_) return runPieces(area);
  withFallback([&] {
    reached = 0;
    bands_->forEachBand(area, layers, progress, [&](Rect band) {
      resolveLayers(0, stack_->layers.size());
      runPieces(band);
    });
  });
  sources_->checkUnchanged();
}

void Terrain::settleMeanings(Progress& progress) {
  if (!bands_) return;
  withFallback([&] { bands_->settle(progress); });
  resolveLayers(0, stack_->layers.size());
}

void Terrain::measureAlignments(Progress& progress) {
  while (bands_ && alignments_.size() < stacked_.size()) {
    const std::size_t layer = alignments_.size();
    if (layer == 0 || !stacked_[layer].alignsAt) {
      alignments_.emplace_back();
      continue;
    }
    // A gauge is made anew for each band, since it must point at that band's samples.
    alignments_.push_back(measureAlignment(stacked_[layer].stable, [&](Stable side) {
      SpillableRaster differences(boundsOf(layer), SampleType::f32, spillPool_);
      runBands(differences.cells(), layer + 1, progress, [&](Rect cells) {
        std::vector<StackedLayer> gauged(stacked_.begin(), stacked_.begin() + static_cast<std::ptrdiff_t>(layer));
        gauged.push_back({stacked_[layer].gauge(side)});
        const Piece piece = differences.bufferFor(cells);
        compositeOf(gauged).buildHeights(piece, gauged.size());
        differences.write(cells, piece.rows);
      });
      return differences;
    }));
  }
}

Rect Terrain::boundsOf(std::size_t layer) const {
  return LayerDescriber(cpuBackend(), grid()).boundsOf(stacked_[layer].recipe, layer == 0);
}

void Terrain::forEachPiece(Rect area, Progress& progress, const std::function<void(Rect)>& run) {
  measureAlignments(progress);
  runBands(area, stacked_.size(), progress, run);
}

std::vector<float> Terrain::heightsAt(int column, int row, Progress& progress) {
  std::vector<float> heights;
  forEachPiece({column, row, column + 1, row + 1}, progress, [&](Rect /*cell*/) {
    for (const std::vector<float>& after : composite().profile(std::array{Cell{column, row}}))
      heights.push_back(after[0]);
  });
  return heights;
}

std::vector<Earthworks> Terrain::earthworks(Progress& progress) {
  std::vector<Earthworks> totals(used_.size());
  forEachPiece(Rect::of(grid().size), progress, [&](Rect cells) {
    std::vector<Earthworks> sums = totals;
    addEarthworks(composite(), cells, sums);
    totals = std::move(sums);
  });
  return totals;
}

GridSettings Terrain::pinnedGrid() const {
  return pinned(stack_->grid, fullGridSpec_, sources_->gridDefiningLayers(*stack_));
}

std::vector<Alignment> Terrain::alignments() {
  std::vector<Alignment> all(stack_->layers.size());
  if (!bands_) composite();
  for (std::size_t i = 0; i < (bands_ ? alignments_.size() : used_.size()); ++i)
    all[used_[i]] = bands_ ? alignments_[i] : composite_->alignmentOf(i);
  return all;
}

std::vector<std::string> Terrain::notes() {
  // A reduced grid says nothing of what the layers lose to the true one.
  Stack stack = *stack_;
  if (isReduced()) stack.grid.size = grid().size;
  std::vector<std::string> notes = notesOn(stack, plan_, alignments());
  notes.insert(notes.begin(), ownNotes_.begin(), ownNotes_.end());
  return notes;
}

}  // namespace heightstack
