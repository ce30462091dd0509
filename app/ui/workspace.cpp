#include "app/ui/workspace.hpp"

#include <utility>

namespace heightstack {
namespace {

template <class Result>
bool isDone(const std::future<Result>& task) {
  return task.valid() && task.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

}  // namespace

Workspace::Workspace(Inputs inputs, Resources resources) : inputs_(std::move(inputs)), resources_(resources) {
  startLoading();
}

Workspace::~Workspace() { cancelLoading(); }

void Workspace::open(std::vector<std::filesystem::path> paths) {
  cancelLoading();
  requested_ = std::move(paths);
}

void Workspace::cancelLoading() {
  progress_->cancel();
  requested_.clear();
}

bool Workspace::isBusy() const {
  if (!requested_.empty() || loading_.valid() || relaying_.valid()) return true;
  return terrain_ && (vertices_->isStale() || stack_ != terrain_->stack());
}

std::optional<float> Workspace::loadingProgress() const {
  if (!requested_.empty()) return 0;
  return loading_.valid() ? std::optional(progress_->fraction()) : std::nullopt;
}

Workspace::Changes Workspace::advance() {
  try {
    if (isDone(relaying_)) finishRelaying();
    if (relaying_.valid()) return {};
    if (isDone(loading_)) finishLoading();
    if (!requested_.empty() && !loading_.valid()) startRequested();
    if (terrain_ && stack_ != terrain_->stack()) followStack();
    if (!terrain_ || relaying_.valid() || !vertices_->isStale()) return {};
    vertices_->rebuild(terrain_->composite(), std::chrono::milliseconds(25));
    const bool opened = !vertices_->isStale() && std::exchange(justOpened_, false);
    return {.opened = opened, .vertices = !justOpened_};
  } catch (const std::exception& failure) {
    // A terrain that cannot be built would fail again in every frame.
    error_ = failure.what();
    close();
    return {.vertices = true};
  }
}

void Workspace::startRequested() {
  inputs_.paths = std::exchange(requested_, {});
  inputs_.stackDefaults.layerLimit.reset();
  if (terrain_) inputs_.stackDefaults.layout = stack_.layout;
  // A terrain that fills its memory would leave no room for another like it.
  if (terrain_ && terrain_->bytesResident() > terrain_->backend().freeBytes()) close();
  startLoading();
}

void Workspace::startLoading() {
  error_.clear();
  progress_ = std::make_unique<Progress>();
  loading_ = std::async(std::launch::async, [inputs = inputs_, resources = resources_, progress = progress_.get()] {
    return std::make_unique<Terrain>(stackOf(inputs), resources, Purpose::editing, *progress);
  });
}

void Workspace::finishLoading() {
  try {
    std::unique_ptr<Terrain> terrain = loading_.get();
    if (progress_->isCancelled()) return;
    vertices_ = std::make_unique<VertexBuffer>(terrain->composite());
    terrain_ = std::move(terrain);
  } catch (const std::exception& failure) {
    if (!progress_->isCancelled()) error_ = failure.what();
    return;
  }
  stack_ = terrain_->stack();
  const Backend& backend = terrain_->backend();
  facts_ = {inputs_.paths,    terrain_->plan(),           backend.description(),
            backend.device(), terrain_->fallbackReason(), terrain_->notes()};
  justOpened_ = true;
  noteUpdate();
}

void Workspace::followStack() {
  if (stack_.layout != terrain_->stack().layout) {
    relaying_ = std::async(std::launch::async, [terrain = terrain_.get(), edited = stack_] {
      terrain->update(edited);
      Progress progress;
      terrain->adopt(terrain->loading()(progress));
    });
    return;
  }
  terrain_->update(stack_);
  noteUpdate();
}

void Workspace::finishRelaying() {
  try {
    relaying_.get();
    noteUpdate();
  } catch (const OutOfMemory& shortage) {
    error_ = shortage.what();
    stack_.layout = terrain_->stack().layout;
  }
}

void Workspace::noteUpdate() {
  facts_.layout = terrain_->stack().layout;
  facts_.bytesRead = terrain_->composite().sampleBytes();
  facts_.bytesResident = terrain_->bytesResident();
  vertices_->invalidate();
}

void Workspace::close() {
  vertices_.reset();
  terrain_.reset();
  stack_ = {};
  facts_ = {};
}

}  // namespace heightstack
