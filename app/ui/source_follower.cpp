#include "app/ui/source_follower.hpp"

#include <utility>

namespace heightstack {

SourceFollower::SourceFollower(const ResidentTerrain& terrain, std::function<void()> wake) : watcher_(std::move(wake)) {
  watcher_.watch(terrain.sources().watched());
}

bool SourceFollower::follow(ResidentTerrain& terrain) {
  // If this throws, loading stays paused, since it would fail again in every frame.
  const bool wasPaused = std::exchange(isPaused_, true);
  std::optional<Sources> loaded = loading_.take();
  isPaused_ = wasPaused;
  if (loaded) {
    terrain.adopt(std::move(*loaded));
    watcher_.watch(terrain.sources().watched());
    isOutdated_ = false;
  }
  if (!isLoading() && watcher_.takeChange()) {
    // Should this loading fail or be stopped, the next change must still be seen.
    std::vector<WatchedFile> files = terrain.sources().watched();
    for (WatchedFile& file : files) file = WatchedFile::now(file.path);
    watcher_.watch(std::move(files));
    isOutdated_ = true;
    resume();
  }
  if (!isLoading() && !isPaused_ && (isOutdated_ || terrain.wantsLoading())) loading_.start(terrain.loading());
  return loaded.has_value();
}

void SourceFollower::stop() {
  loading_.cancel();
  isPaused_ = true;
}

}  // namespace heightstack
