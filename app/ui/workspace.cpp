#include "app/ui/workspace.hpp"

#include <algorithm>
#include <utility>

#include "app/support/text.hpp"
#include "app/ui/new_layers.hpp"
#include "app/ui/recent_files.hpp"

namespace heightstack {
namespace {

namespace fs = std::filesystem;

std::size_t sayersIn(const Terrain& terrain) { return terrain.sources().siteLayersOf(terrain.stack()).size(); }

/// Whether a file that would have had a say in the grid could not be read.
bool lacksASayer(const Terrain& terrain) {
  const auto wouldSay = [](const LayerSettings& layer) { return layer.file && !layer.place; };
  return !terrain.stack().grid.size &&
         std::cmp_less(sayersIn(terrain), std::ranges::count_if(terrain.stack().layers, wouldSay));
}

/// Nothing equals a layer with no source, so a document that was saved as this counts as modified.
Stack unlikeAny() { return {.layers = {{}}}; }

}  // namespace

Workspace::Workspace(Inputs inputs, Resources resources, std::function<void()> wake)
    : options_(inputs), resources_(resources), wake_(std::move(wake)), watcher_(wake_) {
  options_.stackDefaults.layerLimit.reset();
  requestInputs(std::move(inputs));
  followOpening();
}

Workspace::Origin Workspace::originOf(const Inputs& inputs) {
  if (inputs.paths.empty()) return {};
  fs::path first = absolute(inputs.paths.front()).lexically_normal();
  if (!first.has_filename()) first = first.parent_path();
  std::error_code absent;
  Origin origin{first.filename().string() + (inputs.paths.size() > 1 ? " and more" : ""),
                is_directory(first, absent) ? first : first.parent_path(), std::nullopt, inputs};
  if (!inputs.stackFile()) return origin;
  // The bundled sample is there to be played with, and saved elsewhere.
  if (equivalent(first.parent_path(), sampleFolder(), absent)) return {"sample"};
  return {origin.name, origin.folder, first, inputs, SeenFile::now(first)};
}

void Workspace::request(Opening opening) {
  opening_.cancel();
  request_ = std::move(opening);
  leaving_ = document_.stack();
  isRegridding_ = false;
  recovering_.reset();
}

/// A terrain that fills its memory would leave no room for another like it.
void Workspace::makeRoom() {
  if (!stage_) return;
  const Terrain& terrain = stage_->terrain();
  const Demand held{Purpose::editing, terrain.grid().size.cells(), terrain.bytesResident()};
  if (held.bytes() > terrain.backend().freeBytes()) stage_.reset();
}

void Workspace::requestInputs(Inputs inputs) {
  makeRoom();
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
  if (stage_) inputs.stackDefaults.layout = document_.stack().layout;
  // A stack file says for itself what the options said of folders.
  requestInputs(inputs.paths.empty() || inputs.stackFile() ? Inputs{inputs.paths} : inputs);
}

void Workspace::recover(std::unique_ptr<Recovery> recovery) {
  request([file = recovery->stackFile(), original = recovery->original(), resources = resources_](Progress& progress) {
    Origin origin = original ? originOf({{*original}}) : Origin{};
    if (std::error_code absent; original && last_write_time(*original, absent) > last_write_time(file))
      origin.known = {};
    return Opened{{readStackFile(file), resources, Purpose::editing, progress, true}, origin, unlikeAny()};
  });
  recovering_ = std::move(recovery);
}

void Workspace::requestGrid() {
  request([stack = document_.stack(), resources = resources_](Progress& progress) {
    return Opened{{stack, resources, Purpose::editing, progress, true}};
  });
  isRegridding_ = true;
}

void Workspace::leaveGrid() {
  if (!stage_ || gridLayers_) return;
  const GridSettings pinned = stage_->terrain().pinnedGrid();
  for (const GridSettings& same : sameGrids_) document_.restateGrid(same, pinned);
  sameGrids_.insert(sameGrids_.begin(), pinned);
}

void Workspace::cancelLoading() {
  const bool wasRegridding = isRegridding_;
  request({});
  if (wasRegridding && !sameGrids_.empty()) document_.amend([&](Stack& stack) { stack.grid = sameGrids_.front(); });
  if (stage_) stage_->cancelLoading();
}

std::optional<float> Workspace::loadingProgress() const {
  if (request_) return 0;
  return opening_.isRunning() || !stage_ ? opening_.progress() : stage_->loadingProgress();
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
  stage_ = std::make_unique<Stage>(std::move(opened.terrain), wake_);
  const Terrain& terrain = stage_->terrain();
  sameGrids_ = {terrain.stack().grid};
  const bool isOpenToFiles = lacksASayer(terrain) || (sayersIn(terrain) == 0 && terrain.stack().grid == GridSettings{});
  gridLayers_ = isOpenToFiles ? std::optional(sayersIn(terrain)) : std::nullopt;
  justOpened_ = true;
  isRegridding_ = false;
  if (!opened.origin) return;

  document_ = Document(terrain.stack());
  if (opened.saved) document_.setSaved(*opened.saved);
  origin_ = std::move(*opened.origin);
  hasConflict_ = false;
  watcher_.watch(origin_.file ? std::vector{origin_.seen} : std::vector<SeenFile>());
  if (origin_.file || origin_.folder.filename() == origin_.name) noteRecentFile(origin_.file.value_or(origin_.folder));
  recovery_->discard();
  if (recovering_) recovery_ = std::move(recovering_);
  keptRevision_ = document_.revision();
}

Workspace::Changes Workspace::advance(bool inHand) {
  followOpening();
  if (!inHand) {
    followFile();
    document_.commit();
    followGrid();
    keepForRecovery();
  }
  if (!stage_) return {};
  const bool changed = followStage(inHand);
  return {.opened = vertices() != nullptr && std::exchange(justOpened_, false), .vertices = changed};
}

bool Workspace::followStage(bool inHand) {
  try {
    const bool changed =
        document_.solo() ? stage_->advance(document_.shown(), inHand) : stage_->advance(document_.stack(), inHand);
    if (!inHand) stage_->prepareFor(document_.selected());
    return changed;
  } catch (const std::exception& failure) {
    const Terrain& terrain = stage_->terrain();
    const bool lacksMemory = dynamic_cast<const OutOfMemory*>(&failure) != nullptr;
    error_ = failure.what();
    if (lacksMemory && terrain.layout() != document_.stack().layout) {
      document_.amend([&](Stack& stack) { stack.layout = terrain.layout(); });
      return true;
    }
    // Opened afresh, it may fit at a lower resolution, or work on the CPU.
    const bool leavesGpu = !lacksMemory && !resources_.device && mayBlameGpu(failure, terrain.backend());
    if (leavesGpu) resources_.device = Device::cpu;
    if (leavesGpu) error_ = describeFallback(failure);
    const bool mayRetry = leavesGpu || (lacksMemory && retriedRevision_ != document_.revision());
    // Otherwise it would fail again in every frame. The document can still be saved.
    const GridSettings stated = statedGrid();
    document_.amend([&](Stack& stack) { stack.grid = stated; });
    sameGrids_ = {stated};
    stage_.reset();
    retriedRevision_ = document_.revision();
    if (mayRetry && lacksMemory) error_.clear();
    if (mayRetry) requestGrid();
  }
  return true;
}

void Workspace::followGrid() {
  if (request_ || opening_.isRunning()) return;
  const bool wasEdited = std::exchange(stagedRevision_, document_.revision()) != document_.revision();
  if (!stage_ && wasEdited) requestGrid();
  if (!stage_) return;
  const GridSettings& grid = document_.stack().grid;
  if (gridLayers_ && grid == sameGrids_.front() && sayersIn(stage_->terrain()) > *gridLayers_) {
    gridLayers_.reset();
    requestGrid();
  } else if (std::ranges::count(sameGrids_, grid) == 0) {
    leaveGrid();
    requestGrid();
  }
}

void Workspace::followFile() {
  if (!watcher_.takeChange()) return;
  hasConflict_ = document_.isModified() && isThere(origin_.seen.path);
  if (!hasConflict_) settleConflict(true);
}

bool Workspace::hasUnsavedWork() const { return document_.isModified() || (origin_.file && !isThere(*origin_.file)); }

bool Workspace::wouldOverwrite() const {
  const FileStamp now = stampOf(origin_.seen.path);
  return now != origin_.known && now != FileStamp{};
}

void Workspace::settleConflict(bool reloads) {
  if (std::exchange(hasConflict_, false) && !reloads) document_.setSaved(unlikeAny());
  origin_.seen = SeenFile::now(origin_.seen.path);
  watcher_.watch({origin_.seen});
  if (error_ == std::exchange(fileError_, {})) error_.clear();
  if (!reloads) {
    origin_.known = origin_.seen.stamp;
    return;
  }
  try {
    Stack stack = stackOf(origin_.inputs);
    if (stack.layers.empty() && !document_.stack().layers.empty())
      throw FileError(origin_.seen.path, "it has no layers");
    // The window shows what `build` would give, and a file that leaves the grid open may now give another.
    const bool mayMoveGrid =
        !stack.grid.size &&
        !std::ranges::equal(stack.layers, document_.stack().layers, [](const auto& a, const auto& b) {
          return a.file == b.file && a.place.has_value() == b.place.has_value() && a.hints == b.hints;
        });
    document_.commit();
    if (mayMoveGrid) leaveGrid();
    origin_.known = origin_.seen.stamp;
    document_.setSaved(stack);
    document_.replace(std::move(stack));
    if (mayMoveGrid) requestGrid();
  } catch (const std::exception& failure) {
    error_ = fileError_ = std::string(failure.what()) + "\nThe window keeps the stack as it last was.";
  }
}

GridSettings Workspace::statedGrid() const {
  const GridSettings& grid = document_.stack().grid;
  const bool isShown = stage_ && std::ranges::count(sameGrids_, grid) > 0;
  return isShown && !(gridLayers_ && lacksASayer(stage_->terrain())) ? stage_->terrain().pinnedGrid() : grid;
}

Stack Workspace::stackToSave() const {
  Stack stack = document_.stack();
  stack.grid = statedGrid();
  for (OutputSettings& output : stack.outputs) output.file = (absolute(folder()) / output.file).lexically_normal();
  return stack;
}

bool Workspace::saveAs(const fs::path& path) {
  try {
    const Stack stack = stackToSave();
    writeStackFile(stack, path);
    if (std::ranges::count(sameGrids_, document_.stack().grid) > 0) sameGrids_.push_back(stack.grid);
    document_.commit();
    document_.setSaved(document_.stack());
  } catch (const std::exception& failure) {
    error_ = failure.what();
    return false;
  }
  origin_ = originOf({{path}});
  hasConflict_ = false;
  settleConflict(false);
  noteRecentFile(path);
  recovery_->discard();
  return true;
}

void Workspace::keepForRecovery() {
  if (std::exchange(keptRevision_, document_.revision()) == document_.revision()) return;
  if (!document_.isModified()) return recovery_->discard();
  try {
    recovery_->keep(stackToSave(), origin_.file);
  } catch (const std::exception& failure) {
    if (!std::exchange(recoveryFailed_, true))
      error_ = std::string("Unsaved work cannot be kept safe from a crash: ") + failure.what();
  }
}

void Workspace::addLayers(Paths paths, bool asStamps) {
  Inputs inputs = options_;
  inputs.paths = std::move(paths);
  try {
    std::vector<LayerSettings> layers = layersOf(inputs);
    for (LayerSettings& layer : layers) {
      if (asStamps && stage_) makeStamp(layer, stage_->terrain().grid());
    }
    document_.add(std::move(layers));
  } catch (const std::exception& failure) {
    error_ = failure.what();
  }
}

void Workspace::relink(std::size_t layer, bool isMask, const fs::path& path) {
  std::vector<LayerSettings>& layers = document_.stack().layers;
  if (layer >= layers.size()) return;
  std::optional<RasterSource>& chosen = isMask ? layers[layer].mask.file : layers[layer].file;
  const bool wasMissing = chosen && !isThere(chosen->path);
  chosen = RasterSource{path};
  for (LayerSettings& other : layers) {
    for (std::optional<RasterSource>* source : {&other.file, &other.mask.file}) {
      if (!wasMissing || !*source || !(*source)->tiles.empty() || isThere((*source)->path)) continue;
      if (const fs::path beside = path.parent_path() / (*source)->path.filename(); isThere(beside))
        *source = RasterSource{beside};
    }
  }
}

}  // namespace heightstack
