#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "app/support/system.hpp"

namespace heightstack {

/// A file, with its stamp from just before it was read.
struct WatchedFile {
  std::filesystem::path path;
  FileStamp stamp;

  static WatchedFile now(const std::filesystem::path& path) { return {path, stampOf(path)}; }
  bool operator==(const WatchedFile&) const = default;
};

/// Reports when a file has changed and then stopped changing. It polls a few times a second, since the system's
/// notifications do not reach network drives, nor Windows drives under WSL2.
class FileWatcher {
 public:
  /// `wake` is called on another thread.
  explicit FileWatcher(std::function<void()> wake);

  /// Replaces the watched files.
  void watch(std::vector<WatchedFile> files);
  /// Returns true once for a change. Nothing more is reported until watch is called again.
  bool takeChange() { return changed_.exchange(false); }

 private:
  void poll();

  std::function<void()> wake_;
  std::mutex mutex_;
  std::vector<WatchedFile> files_;
  std::vector<FileStamp> last_;  ///< Each file's stamp at the previous poll.
  std::atomic<bool> changed_ = false;
  std::jthread thread_;
};

}  // namespace heightstack
