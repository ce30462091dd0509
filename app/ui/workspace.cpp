#include "app/ui/workspace.hpp"

#include <algorithm>
#include <utility>

#include "app/support/text.hpp"
#include "app/terrain/budget.hpp"
#include "app/ui/new_layers.hpp"

namespace heightstack {
Workspace::Workspace(Inputs inputs, Resources resources, std::function<void()> wake)
    : options_(inputs), resources_(std::move(resources)), wake_(std::move(wake)), file_(wake_) {
  resources_.results = std::make_shared<ResultCache>(budgetOn(cpuBackend(), resources_) / 8);
  options_.stackDefaults.layerLimit.reset();
  options_.overrides.clear();
  options_.stackDefaults.clip.reset();
  requestInputs(std::move(inputs));
  followOpening();
}

void Workspace::request(Opening opening) {
  opening_.cancel();
  request_ = std::move(opening);
  leaving_ = document_.stack();
  isRegridding_ = false;
  recovering_.reset();
}

/// A terrain that fills its memory would leave no room for another like it.
void Workspace::freeMemoryForOpening() {
  if (!liveTerrain_) return;
  const ResidentTerrain& terrain = liveTerrain_->terrain();
  const JobSize held{Purpose::editing, terrain.grid().size.cells(), terrain.bytesResident()};
  if (held.bytes() > terrain.backend().freeBytes()) liveTerrain_.reset();
}

void Workspace::requestInputs(Inputs inputs) {
  freeMemoryForOpening();
  error_.clear();
  request([inputs = std::move(inputs), resources = resources_](Progress& progress) {
    const Origin origin = Origin::of(inputs);
    Stack stack = stackOf(inputs);
    nameTilesByFolder(stack);
    const bool skipsUnreadable = inputs.paths.empty() || inputs.stackFile();
    return Opened{{std::move(stack), resources, Purpose::editing, progress, skipsUnreadable}, origin};
  });
}

void Workspace::open(Paths paths) {
  Inputs inputs = options_;
  inputs.paths = std::move(paths);
  if (liveTerrain_) inputs.stackDefaults.layout = document_.stack().layout;
  // A stack file says for itself what the options said of folders.
  requestInputs(inputs.paths.empty() || inputs.stackFile() ? Inputs{inputs.paths} : inputs);
}

void Workspace::requestGrid() {
  request([stack = document_.stack(), resources = resources_](Progress& progress) {
    return Opened{{stack, resources, Purpose::editing, progress, true}};
  });
  isRegridding_ = true;
}

void Workspace::cancelOpening() {
  const bool wasRegridding = isRegridding_;
  request({});
  if (wasRegridding) grid_.revert(document_);
}

void Workspace::stopWork() {
  cancelOpening();
  if (liveTerrain_) liveTerrain_->stop();
}

std::optional<float> Workspace::progress() const {
  if (request_) return 0;
  return opening_.isRunning() || !liveTerrain_ ? opening_.progress() : liveTerrain_->progress();
}

void Workspace::followOpening() {
  try {
    if (std::optional<Opened> opened = opening_.take()) adopt(std::move(*opened));
  } catch (const std::exception& failure) {
    error_ = failure.what();
    if (isRegridding_) cancelOpening();
  }
  if (request_ && !opening_.isRunning()) opening_.start(std::exchange(request_, {}));
}

void Workspace::adopt(Opened opened) {
  if (opened.origin && document_.stack() != leaving_)
    throw std::runtime_error(opened.origin->name + " was not opened, since this stack was edited meanwhile");
  liveTerrain_ = std::make_unique<LiveTerrain>(std::move(opened.terrain), wake_);
  const ResidentTerrain& terrain = liveTerrain_->terrain();
  grid_.start(terrain);
  justOpened_ = true;
  isRegridding_ = false;
  if (!opened.origin) return;

  document_ = Document(terrain.stack());
  openedView_ = view_ = terrain.stack().view;
  if (opened.saved) document_.setSaved(*opened.saved);
  file_.setOrigin(std::move(*opened.origin));
  recovery_->discard();
  if (recovering_) recovery_ = std::move(recovering_);
  keptRevision_ = document_.revision();
}

Workspace::Changes Workspace::advance(bool isDragging) {
  followOpening();
  if (!isDragging) {
    if (file_.takeChange(document_.isModified())) settleConflict(true);
    document_.commit();
    followGrid();
    keepForRecovery();
  }
  if (!liveTerrain_) return {};
  const bool changed = updateLiveTerrain(isDragging);
  return {.opened = vertices() != nullptr && std::exchange(justOpened_, false), .vertices = changed};
}

bool Workspace::updateLiveTerrain(bool isDragging) {
  try {
    const bool changed = document_.showsWholeStack() ? liveTerrain_->advance(document_.stack(), isDragging)
                                                     : liveTerrain_->advance(document_.shown(), isDragging);
    if (!isDragging) liveTerrain_->prepareFor(document_.selected());
    return changed;
  } catch (const std::exception& failure) {
    const ResidentTerrain& terrain = liveTerrain_->terrain();
    const bool lacksMemory = dynamic_cast<const OutOfMemory*>(&failure) != nullptr;
    error_ = failure.what();
    if (lacksMemory && terrain.layout() != document_.stack().layout) {
      document_.amend([&](Stack& stack) { stack.layout = terrain.layout(); });
      return true;
    }
    // Opened afresh, it may fit at a lower resolution, or work on the CPU.
    const bool leavesGpu = dynamic_cast<const DeviceFailure*>(&failure) != nullptr && !resources_.device;
    if (leavesGpu) error_ = fallBackToCpu(resources_, Device::cuda);
    const bool mayRetry = leavesGpu || (lacksMemory && retriedRevision_ != document_.revision());
    // Otherwise it would fail again in every frame. The document can still be saved.
    const GridSettings stated = statedGrid();
    document_.amend([&](Stack& stack) { stack.grid = stated; });
    grid_.restart(stated);
    liveTerrain_.reset();
    retriedRevision_ = document_.revision();
    if (mayRetry && lacksMemory) error_.clear();
    if (mayRetry) requestGrid();
  }
  return true;
}

void Workspace::followGrid() {
  if (request_ || opening_.isRunning()) return;
  const bool wasEdited = std::exchange(shownRevision_, document_.revision()) != document_.revision();
  if (liveTerrain_ ? grid_.needsNewGrid(liveTerrain_->terrain(), document_) : wasEdited) requestGrid();
}

GridSettings Workspace::statedGrid() const {
  return liveTerrain_ ? grid_.stated(liveTerrain_->terrain(), document_.stack().grid) : document_.stack().grid;
}

void Workspace::addLayers(Paths paths, bool asStamps) {
  Inputs inputs = options_;
  inputs.paths = std::move(paths);
  try {
    std::vector<LayerSettings> layers = layersOf(inputs);
    for (LayerSettings& layer : layers) {
      if (asStamps && liveTerrain_) makeStamp(layer, liveTerrain_->terrain().grid());
    }
    document_.add(std::move(layers));
  } catch (const std::exception& failure) {
    error_ = failure.what();
  }
}

}  // namespace heightstack
