#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "app/support/system.hpp"

namespace heightstack {

/// A file as it was just before it was read.
struct WatchedFile {
  std::filesystem::path path;
  FileStamp stamp;

  static WatchedFile now(const std::filesystem::path& path) { return {path, stampOf(path)}; }
  bool operator==(const WatchedFile&) const = default;
};

/// Tells when a file differs from how it was seen, and has come to rest. It looks a few times a second, since the
/// system's notices do not reach network drives, nor Windows' drives under WSL2.
class FileWatcher {
 public:
  /// `wake` is called on another thread.
  explicit FileWatcher(std::function<void()> wake);

  /// In place of those it had.
  void watch(std::vector<WatchedFile> files);
  /// Once it has said so, it waits to be given files again.
  bool takeChange() { return changed_.exchange(false); }

 private:
  void style();

  std::function<void()> wake_;
  std::mutex mutex_;
  std::vector<WatchedFile> files_;
  std::vector<FileStamp> last_;  ///< One for each, from the look before.
  std::atomic<bool> changed_ = false;
  std::jthread thread_;
};

}  // namespace heightstack
