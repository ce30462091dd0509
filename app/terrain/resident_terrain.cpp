#include "app/terrain/resident_terrain.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "app/terrain/loader.hpp"
#include "kernels/lists.hpp"

namespace heightstack {
namespace {

/// A terrain for editing watches its files.
Sources sourcesOf(const Stack& stack, Purpose purpose) {
  const Sources none;
  return {stack, purpose == Purpose::editing ? &none : nullptr};
}

}  // namespace

ResidentTerrain::ResidentTerrain(Stack stack, const Resources& resources, Purpose purpose, Progress& progress,
                                 bool skipsUnreadable)
    : ResidentTerrain(sourcesOf(stack, purpose), stack, resources, purpose, progress, skipsUnreadable) {}

ResidentTerrain::ResidentTerrain(const Sources& unplaced, Stack& stack, const Resources& resources, Purpose purpose,
                                 Progress& progress, bool skipsUnreadable)
    : Terrain(stack, unplaced, resources, skipsUnreadable), layout_(stack_.layout) {
  load(unplaced, purpose, progress);
  if (!skipsUnreadable) checkReadable(stack_, sources_);
  const JobSize held{purpose, grid().size.cells(), bytesResident()};
  const std::size_t budget = budgetOn(backend(), resources_);
  const std::size_t half = (budget - std::min(budget, resources_.memory ? held.bytes() : held.bytesToDraw())) / 2;
  caching_ = {purpose == Purpose::editing, half, half + HostBudget::slack,
              budgetOn(cpuBackend(), resources_) / 2 + HostBudget::slack, resources_.results};
  resolveLayers();
}

void ResidentTerrain::load(const Sources& unplaced, Purpose purpose, Progress& progress) {
  constexpr int leastSide = 65;
  const Size full = fullGridSpec_.grid.size;
  std::string shortage;
  for (int step = 1;;) {
    try {
      choice_ = Loader(stack_, gridSpec_, sources_, nullptr, purpose).load(resources_, nullptr, progress);
      break;
    } catch (const OutOfMemory& failure) {
      if (shortage.empty()) shortage = failure.what();
      step += divideUp(step, 4);
      const int side = (std::max(full.width, full.height) - 1) / step + 1;
      if (side < leastSide) throw OutOfMemory(shortage + "; allow more, or use fewer ⟨layers⟩");
      static_cast<GridSpec&>(plan_) = gridSpec_ = withGrid(fullGridSpec_, fullGridSpec_.grid.thinnedTo(side));
    } catch (const DeviceFailure&) {
      ownNotes_.push_back(fallBackToCpu(resources_, Device::cuda));
    } catch (const FileError&) {
      sources_.checkUnchanged();
      throw;
    }
    sources_ = unplaced;
    sources_.settleOn(gridSpec_, nullptr);
  }
  if (purpose == Purpose::picture) sources_.checkUnchanged();
  if (shortage.empty()) return;
  ownNotes_.push_back(fmt::format("shown at a reduced resolution, {} x {}, while exports keep all {} x {} cells ({})",
                                  grid().size.width, grid().size.height, full.width, full.height, shortage));
}

void ResidentTerrain::update(const Stack& edited) {
  const auto [first, oldEnd, end] = differenceOf(stack_.layers, edited.layers);
  resizeWithin(stack_.layers, first, oldEnd, end - first);
  resizeWithin(plan_.layers, first, oldEnd, end - first);
  resizeWithin(resolved_, first, oldEnd, end - first);
  std::copy(edited.layers.begin() + first, edited.layers.begin() + end, stack_.layers.begin() + first);
  stack_.layout = edited.layout;
  stack_.layerLimit = edited.layerLimit;
  resolveLayers(first, end);
}

bool ResidentTerrain::wantsLoading() const {
  return layout_ != stack_.layout || std::ranges::any_of(resolved_, &Resolved::wantsLoading);
}

std::function<Sources(Progress&)> ResidentTerrain::loading() const {
  return [stack = stack_, known = sources_, gridSpec = gridSpec_, resources = resources_,
          backend = &backend()](Progress& progress) {
    Sources sources(stack, &known);
    sources.settleOn(gridSpec, &known);
    Loader(stack, gridSpec, sources, &known, Purpose::editing).load(resources, backend, progress);
    return sources;
  };
}

void ResidentTerrain::adopt(Sources sources) {
  sources_ = std::move(sources);
  layout_ = stack_.layout;
  for (const LoadedSource& source : sources_.all()) {
    if (!source.rasters.empty()) layout_ = source.rasters.front()->samples.store->layout();
  }
  resolveLayers();
  // The preview would otherwise hold on to samples that have been replaced.
  if (preview_) preview_->update(stacked_);
}

Composite& ResidentTerrain::preview(int side) {
  const Grid coarse = grid().thinnedTo(side);
  if (!preview_ || preview_->grid() != coarse)
    preview_ = std::make_unique<Composite>(
        backend(), coarse, Caching{true, caching_.mapBytes / 4, caching_.workBytes, caching_.hostWorkBytes},
        withGrid(gridSpec_, coarse).rowCells());
  preview_->update(stacked_);
  return *preview_;
}

Composite& ResidentTerrain::editedComposite() {
  keptComposite().edit(stacked_);
  return *composite_;
}

void ResidentTerrain::setMapBudget(std::size_t bytes) {
  caching_.mapBytes = bytes;
  composite_.reset();
}

}  // namespace heightstack
