#include "app/ui/live_terrain.hpp"

#include <algorithm>
#include <utility>

namespace heightstack {
namespace {

using Clock = std::chrono::steady_clock;

/// Of a frame, the time that building may take.
constexpr std::chrono::milliseconds buildingTime{20};
constexpr int leastPreviewSide = 65;

int firstPreviewSide(const ResidentTerrain& terrain) {
  const Size size = terrain.grid().size;
  return std::clamp(std::max(size.width, size.height) / 2 + 1, leastPreviewSide,
                    terrain.backend().device() == Device::cuda ? 1025 : 513);
}

}  // namespace

LiveTerrain::LiveTerrain(ResidentTerrain terrain, std::function<void()> wake)
    : terrain_(std::move(terrain)),
      exact_(terrain_.composite()),
      previewSide_(firstPreviewSide(terrain_)),
      watcher_(std::move(wake)) {
  watcher_.watch(terrain_.sources().watched());
}

bool LiveTerrain::advance(const Stack& stack, bool dragging) {
  const bool edited = followStack(stack);
  const bool changed = followFiles() || edited;
  isBehind_ = isBehind_ || changed;
  const bool wasPreviewing = isPreviewing_;
  const bool wantsPreview = dragging && changed && wasWhole_;
  if (wantsPreview && measuresTooMuchForAFrame()) isPreviewing_ = true;

  const bool buildsExact = isBehind_ && !(dragging && isPreviewing_);
  if (buildsExact) {
    const Clock::time_point start = Clock::now();
    buildExact();
    // The first step of a drag may have to fill the cache, so only one that cannot finish counts as slow at once.
    const bool isSlow = isBehind_ || Clock::now() - start > 2 * buildingTime;
    isPreviewing_ = (wantsPreview && isSlow) || (isPreviewing_ && isBehind_);
  }
  if (isPreviewing_ && (changed || !wasPreviewing)) buildPreview();
  if (!dragging && !isBehind_) isPreviewing_ = false;
  isHeldBack_ = dragging && isPreviewing_;
  isPreparing_ = false;
  if (!dragging && !isBehind_ && !std::exchange(hasFindings_, true)) {
    findings_ = {terrain_.notes(), terrain_.alignments(), terrain_.composite().bytesPerBuild(),
                 terrain_.bytesResident()};
    findAmbiguity();
  }
  return wasPreviewing != isPreviewing_ || (isPreviewing_ ? changed : buildsExact);
}

void LiveTerrain::findAmbiguity() {
  Progress progress;
  ambiguity_ = ambiguousRange(terrain_, progress);
  if (const std::size_t unstated = layersOfUnstatedBlend(terrain_).size(); !ambiguity_ && unstated > clearedBlends_) {
    ambiguity_ = ambiguousBlend(terrain_, progress);
    clearedBlends_ = ambiguity_ ? 0 : unstated;
  }
  if (!ambiguity_) ambiguity_ = ambiguousAlignment(terrain_, progress);
}

bool LiveTerrain::followStack(const Stack& stack) {
  const Stack& had = terrain_.stack();
  if (stack.layers == had.layers && stack.layout == had.layout && stack.layerLimit == had.layerLimit) return false;
  terrain_.update(stack);
  mayLoad_ = true;
  return true;
}

bool LiveTerrain::followFiles() {
  // What has failed would fail again in every frame.
  const bool mayLoad = std::exchange(mayLoad_, false);
  std::optional<Sources> loaded = loading_.take();
  mayLoad_ = mayLoad;
  if (loaded) {
    terrain_.adopt(std::move(*loaded));
    watcher_.watch(terrain_.sources().watched());
    isOutdated_ = false;
    clearedBlends_ = 0;
  }
  if (!loading_.isRunning() && watcher_.takeChange()) {
    // Should this loading fail or be stopped, the next change must still be seen.
    std::vector<WatchedFile> files = terrain_.sources().watched();
    for (WatchedFile& file : files) file = WatchedFile::now(file.path);
    watcher_.watch(std::move(files));
    isOutdated_ = mayLoad_ = true;
  }
  if (!loading_.isRunning() && mayLoad_ && (isOutdated_ || terrain_.wantsLoading())) loading_.start(terrain_.loading());
  return loaded.has_value();
}

void LiveTerrain::cancelLoading() {
  loading_.cancel();
  mayLoad_ = false;
}

/// A median, or a filter that reads the whole grid, takes all of its cells at once, and cannot be spread over frames.
bool LiveTerrain::measuresTooMuchForAFrame() const { return terrain_.cellsToMeasure() > 1 << 20; }

void LiveTerrain::buildExact() {
  Composite& composite = terrain_.composite();
  for (const Rect rect : composite.takeChanges()) exact_.invalidate(rect);
  exact_.rebuild(composite, buildingTime);
  isBehind_ = exact_.isStale();
  wasWhole_ = wasWhole_ || !isBehind_;
  hasFindings_ = false;
}

void LiveTerrain::buildPreview() {
  if (slowPreviews_ == 3) {
    previewSide_ = std::max(previewSide_ / 2 + 1, leastPreviewSide);
    slowPreviews_ = 0;
  }
  const Clock::time_point start = Clock::now();
  Composite& composite = terrain_.preview(previewSide_);
  if (!preview_ || preview_->grid() != composite.grid()) preview_.emplace(composite);
  for (const Rect rect : composite.takeChanges()) preview_->invalidate(rect);
  preview_->rebuild(composite);
  slowPreviews_ = Clock::now() - start > buildingTime ? slowPreviews_ + 1 : 0;
}

void LiveTerrain::prepareFor(std::optional<std::size_t> layer) {
  if (!layer || isBehind_ || isPreviewing_) return;
  const std::vector<std::size_t>& used = terrain_.usedLayers();
  isPreparing_ =
      !terrain_.composite().prepareFor(std::ranges::lower_bound(used, *layer) - used.begin(), buildingTime / 2);
}

const VertexBuffer* LiveTerrain::vertices() const {
  if (isPreviewing_ && preview_) return &*preview_;
  return wasWhole_ ? &exact_ : nullptr;
}

Composite& LiveTerrain::composite() { return isPreviewing_ ? terrain_.preview(previewSide_) : terrain_.composite(); }

}  // namespace heightstack
