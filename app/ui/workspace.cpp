#include "app/ui/workspace.hpp"

#include <algorithm>
#include <utility>

#include "app/support/text.hpp"
#include "app/ui/new_layers.hpp"
#include "app/ui/recent_files.hpp"

namespace heightstack {
namespace {

namespace fs = std::filesystem;

std::size_t gridDefiningLayerCount(const ResidentTerrain& terrain) {
  return terrain.sources().gridDefiningLayers(terrain.stack()).size();
}

/// Whether a file that would have had a say in the grid could not be read.
bool lacksGridDefiningLayer(const ResidentTerrain& terrain) {
  const auto wouldSay = [](const LayerSettings& layer) { return layer.file() != nullptr && !layer.place; };
  return !terrain.stack().grid.size &&
         std::cmp_less(gridDefiningLayerCount(terrain), std::ranges::count_if(terrain.stack().layers, wouldSay));
}

}  // namespace

Workspace::Workspace(Inputs inputs, Resources resources, std::function<void()> wake)
    : options_(inputs), resources_(resources), wake_(std::move(wake)), watcher_(wake_) {
  options_.stackDefaults.layerLimit.reset();
  options_.overrides.clear();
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
  const Demand held{Purpose::editing, terrain.grid().size.cells(), terrain.bytesResident()};
  if (held.bytes() > terrain.backend().freeBytes()) liveTerrain_.reset();
}

void Workspace::requestInputs(Inputs inputs) {
  freeMemoryForOpening();
  error_.clear();
  request([inputs = std::move(inputs), resources = resources_](Progress& progress) {
    const Origin origin = originOf(inputs);
    Stack stack = stackOf(inputs);
    nameTilesByFolder(stack);
    const bool forgiving = inputs.paths.empty() || inputs.stackFile();
    return Opened{{std::move(stack), resources, Purpose::editing, progress, forgiving}, origin};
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

void Workspace::leaveGrid() {
  if (!liveTerrain_ || gridLayers_) return;
  const GridSettings pinned = liveTerrain_->terrain().pinnedGrid();
  for (const GridSettings& same : sameGrids_) document_.restateGrid(same, pinned);
  sameGrids_.insert(sameGrids_.begin(), pinned);
}

void Workspace::cancelLoading() {
  const bool wasRegridding = isRegridding_;
  request({});
  if (wasRegridding && !sameGrids_.empty()) document_.amend([&](Stack& stack) { stack.grid = sameGrids_.front(); });
  if (liveTerrain_) liveTerrain_->cancelLoading();
}

std::optional<float> Workspace::loadingProgress() const {
  if (request_) return 0;
  return opening_.isRunning() || !liveTerrain_ ? opening_.progress() : liveTerrain_->loadingProgress();
}

void Workspace::followOpening() {
  try {
    if (std::optional<Opened> opened = opening_.take()) adopt(std::move(*opened));
  } catch (const std::exception& failure) {
    error_ = failure.what();
    if (isRegridding_) cancelLoading();
  }
  if (request_ && !opening_.isRunning()) opening_.start(std::exchange(request_, {}));
}

void Workspace::adopt(Opened opened) {
  if (opened.origin && document_.stack() != leaving_)
    throw std::runtime_error(opened.origin->name + " was not opened, since this stack was edited meanwhile");
  liveTerrain_ = std::make_unique<LiveTerrain>(std::move(opened.terrain), wake_);
  const ResidentTerrain& terrain = liveTerrain_->terrain();
  sameGrids_ = {terrain.stack().grid};
  const bool isOpenToFiles = lacksGridDefiningLayer(terrain) ||
                             (gridDefiningLayerCount(terrain) == 0 && terrain.stack().grid == GridSettings{});
  gridLayers_ = isOpenToFiles ? std::optional(gridDefiningLayerCount(terrain)) : std::nullopt;
  justOpened_ = true;
  isRegridding_ = false;
  if (!opened.origin) return;

  document_ = Document(terrain.stack());
  if (opened.saved) document_.setSaved(*opened.saved);
  origin_ = std::move(*opened.origin);
  hasConflict_ = false;
  watcher_.watch(origin_.file ? std::vector{origin_.seen} : std::vector<WatchedFile>());
  if (origin_.file || origin_.folder.filename() == origin_.name) noteRecentFile(origin_.file.value_or(origin_.folder));
  recovery_->discard();
  if (recovering_) recovery_ = std::move(recovering_);
  keptRevision_ = document_.revision();
}

Workspace::Changes Workspace::advance(bool isDragging) {
  followOpening();
  if (!isDragging) {
    followFile();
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
    sameGrids_ = {stated};
    liveTerrain_.reset();
    retriedRevision_ = document_.revision();
    if (mayRetry && lacksMemory) error_.clear();
    if (mayRetry) requestGrid();
  }
  return true;
}

void Workspace::followGrid() {
  if (request_ || opening_.isRunning()) return;
  const bool wasEdited = std::exchange(stagedRevision_, document_.revision()) != document_.revision();
  if (!liveTerrain_ && wasEdited) requestGrid();
  if (!liveTerrain_) return;
  const GridSettings& grid = document_.stack().grid;
  if (gridLayers_ && grid == sameGrids_.front() && gridDefiningLayerCount(liveTerrain_->terrain()) > *gridLayers_) {
    gridLayers_.reset();
    requestGrid();
  } else if (std::ranges::count(sameGrids_, grid) == 0) {
    leaveGrid();
    requestGrid();
  }
}

GridSettings Workspace::statedGrid() const {
  const GridSettings& grid = document_.stack().grid;
  const bool isShown = liveTerrain_ && std::ranges::count(sameGrids_, grid) > 0;
  return isShown && !(gridLayers_ && lacksGridDefiningLayer(liveTerrain_->terrain()))
             ? liveTerrain_->terrain().pinnedGrid()
             : grid;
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

void Workspace::relink(std::size_t layer, std::optional<std::size_t> mask, const fs::path& path) {
  std::vector<LayerSettings>& layers = document_.stack().layers;
  if (layer >= layers.size()) return;
  const auto isMissing = [](const RasterSource* source) { return !isThere(source->path); };
  const bool wasMissing = std::ranges::any_of(layers[layer].files(), isMissing);
  if (mask) {
    layers[layer].masks.resize(std::max(layers[layer].masks.size(), *mask + 1));
    layers[layer].masks[*mask].file = RasterSource{path};
  } else {
    layers[layer].content = RasterSource{path};
  }
  for (LayerSettings& other : layers) {
    for (RasterSource* source : other.files()) {
      if (!wasMissing || !source->tiles.empty() || !isMissing(source)) continue;
      if (const fs::path beside = path.parent_path() / source->path.filename(); isThere(beside))
        *source = RasterSource{beside};
    }
  }
}

}  // namespace heightstack
