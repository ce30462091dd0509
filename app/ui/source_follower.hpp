// Keeps a terrain's samples in step with its stack and with its files on disk.
#pragma once

#include <functional>
#include <optional>

#include "app/support/file_watcher.hpp"
#include "app/terrain/resident_terrain.hpp"
#include "app/ui/job.hpp"

namespace heightstack {

class SourceFollower {
 public:
  /// `wake` is called on another thread when a file has changed.
  SourceFollower(const ResidentTerrain& terrain, std::function<void()> wake);

  /// Starts any loading that is needed, and returns whether the terrain has just taken in the result of one.
  /// Throws where loading fails.
  bool follow(ResidentTerrain& terrain);
  /// Loading that failed or was stopped is not tried again until this is called, or a file changes.
  void resume() { isPaused_ = false; }
  void stop();

  bool isLoading() const { return loading_.isRunning(); }
  std::optional<float> progress() const { return loading_.progress(); }

 private:
  bool isPaused_ = false;
  bool isOutdated_ = false;  ///< A file has changed, and has not been read since.
  FileWatcher watcher_;
  Job<Sources> loading_;
};

}  // namespace heightstack
