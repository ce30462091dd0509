#include "app/ui/live_terrain.hpp"

#include <algorithm>
#include <utility>

namespace heightstack {
namespace {

using Clock = std::chrono::steady_clock;

/// Of a frame, the time that building may take.
constexpr std::chrono::milliseconds buildingTime{20};
/// More of Composite::pendingWork() than this would hold up a frame.
constexpr std::size_t mostWorkInAFrame = 8 << 20;
}  // namespace

LiveTerrain::LiveTerrain(ResidentTerrain terrain, std::function<void()> wake)
    : terrain_(std::move(terrain)),
      exact_(terrain_.editedComposite()),
      previewSize_(terrain_.grid().size, terrain_.backend().device()),
      sources_(terrain_, std::move(wake)) {}

bool LiveTerrain::advance(const Stack& stack, bool dragging) {
  const bool edited = followStack(stack);
  const bool loaded = sources_.follow(terrain_);
  const bool changed = edited || loaded;
  if (loaded) clearedBlends_ = 0;
  if (changed) evaluation_.cancel();
  evaluation_.take();

  const Shown before = shown_;
  if (changed || phase_ == Phase::heldBack)
    phase_ = dragging && shown_ == Shown::preview ? Phase::heldBack : Phase::behind;
  const bool built = phase_ == Phase::behind && !evaluation_.isRunning() && buildExact(dragging, changed);
  if (phase_ == Phase::preparing) phase_ = Phase::idle;
  if (phase_ == Phase::built && !dragging) examine();
  if (shown_ == Shown::preview && (changed || before != shown_)) buildPreview();
  return before != shown_ || (shown_ == Shown::preview ? changed : built);
}

std::optional<float> LiveTerrain::progress() const {
  if (const std::optional<float> loading = sources_.progress()) return loading;
  return phase_ == Phase::behind ? evaluation_.progress() : std::nullopt;
}

void LiveTerrain::stop() {
  sources_.stop();
  if (!evaluation_.isRunning()) return;
  evaluation_.cancel();
  phase_ = Phase::stopped;
}

bool LiveTerrain::followStack(const Stack& stack) {
  const Stack& had = terrain_.stack();
  if (stack.layers == had.layers && stack.layout == had.layout && stack.layerLimit == had.layerLimit) return false;
  terrain_.update(stack);
  sources_.resume();
  return true;
}

bool LiveTerrain::buildExact(bool dragging, bool changed) {
  const Clock::time_point start = Clock::now();
  Composite& edited = terrain_.editedComposite();
  const std::size_t work = edited.pendingWork();
  if (work > mostWorkInAFrame) {
    showPreview(work);
    phase_ = dragging ? Phase::heldBack : Phase::behind;
    if (dragging) return false;
    // On CUDA the other thread has a stream of its own.
    edited.backend().finish();
    evaluation_.start([&edited](Progress& progress) {
      edited.catchUp(progress);
      return std::monostate();
    });
    return false;
  }
  Composite& composite = terrain_.composite();
  for (const Rect rect : composite.takeChanges()) exact_.invalidate(rect);
  exact_.rebuild(composite, buildingTime);
  if (!exact_.isStale()) phase_ = Phase::built;
  // The first step of a drag may have to fill the cache, so only one that cannot finish counts as slow at once.
  const bool isSlow = exact_.isStale() || Clock::now() - start > 2 * buildingTime;
  if (dragging && changed && isSlow && shown_ != Shown::nothing) {
    showPreview(work);
    if (exact_.isStale()) phase_ = Phase::heldBack;
  } else if (!exact_.isStale()) {
    shown_ = Shown::exact;
  }
  return true;
}

void LiveTerrain::examine() {
  phase_ = Phase::idle;
  shown_ = Shown::exact;
  findings_ = {terrain_.notes(), terrain_.alignments(), terrain_.composite().bytesPerBuild(), terrain_.bytesResident()};
  Progress progress;
  ambiguity_ = ambiguousRange(terrain_, progress);
  if (const std::size_t unstated = layersOfUnstatedBlend(terrain_).size(); !ambiguity_ && unstated > clearedBlends_) {
    ambiguity_ = ambiguousBlend(terrain_, progress);
    clearedBlends_ = ambiguity_ ? 0 : unstated;
  }
  if (!ambiguity_) ambiguity_ = ambiguousAlignment(terrain_, progress);
}

void LiveTerrain::showPreview(std::size_t pendingWork) {
  if (std::exchange(shown_, Shown::preview) != Shown::preview) previewSize_.start(pendingWork);
}

void LiveTerrain::buildPreview() {
  const Clock::time_point start = Clock::now();
  Composite& composite = terrain_.preview(previewSize_.next());
  if (!preview_ || preview_->grid() != composite.grid()) preview_.emplace(composite);
  for (const Rect rect : composite.takeChanges()) preview_->invalidate(rect);
  preview_->rebuild(composite);
  previewSize_.took(Clock::now() - start);
}

void LiveTerrain::prepareFor(std::optional<std::size_t> layer) {
  if (!layer || phase_ != Phase::idle) return;
  const std::span used = terrain_.usedLayers();
  if (!terrain_.composite().prepareFor(std::ranges::lower_bound(used, *layer) - used.begin(), buildingTime / 2))
    phase_ = Phase::preparing;
}

const VertexBuffer* LiveTerrain::vertices() const {
  if (shown_ == Shown::preview && preview_) return &*preview_;
  return shown_ == Shown::exact ? &exact_ : nullptr;
}

Composite& LiveTerrain::composite() {
  return shown_ == Shown::preview ? terrain_.preview(previewSize_.side()) : terrain_.composite();
}

std::shared_ptr<const FittedShape> LiveTerrain::fitOf(std::size_t layer) {
  const std::span used = terrain_.usedLayers();
  const auto found = std::ranges::lower_bound(used, layer);
  if (vertices() == nullptr || found == used.end() || *found != layer ||
      terrain_.stack().layers[layer].shape() == nullptr)
    return nullptr;
  const std::shared_ptr<const Measurement>& measured = composite().graph().measurementOf(found - used.begin());
  return measured ? measured->shape : nullptr;
}

std::vector<float> LiveTerrain::groundBeneath(std::size_t layer, Rect cells) {
  evaluation_.cancel();
  evaluation_.wait();
  const std::span used = terrain_.usedLayers();
  const std::size_t index = std::ranges::lower_bound(used, layer) - used.begin();
  Composite& exact = terrain_.editedComposite();
  exact.catchUpBeneath(index);
  return exact.heightsIn(cells, index < used.size() ? exact.graph().groundOf(index) : index);
}

}  // namespace heightstack
