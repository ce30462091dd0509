#include "app/support/file_watcher.hpp"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <utility>

namespace heightstack {

FileWatcher::FileWatcher(std::function<void()> wake) : wake_(std::move(wake)) {
  thread_ = std::jthread([this](const std::stop_token& stop) {
    using Clock = std::chrono::steady_clock;
    constexpr Clock::duration least = std::chrono::milliseconds(200);
    std::unique_lock lock(mutex_);
    std::condition_variable_any timer;
    for (Clock::duration interval = least;
         !timer.wait_for(lock, stop, interval, [&] { return stop.stop_requested(); });) {
      const Clock::time_point start = Clock::now();
      poll();
      // The interval grows with the number of files, so that polling takes only a small share of one core.
      interval = std::clamp(200 * (Clock::now() - start), least, 10 * least);
    }
  });
}

void FileWatcher::watch(std::vector<WatchedFile> files) {
  const std::scoped_lock lock(mutex_);
  files_ = std::move(files);
  last_.resize(files_.size());
  std::ranges::transform(files_, last_.begin(), &WatchedFile::stamp);
  changed_ = false;
}

void FileWatcher::poll() {
  for (std::size_t i = 0; i < files_.size(); ++i) {
    const FileStamp stamp = stampOf(files_[i].path);
    if (std::exchange(last_[i], stamp) != stamp || stamp == files_[i].stamp) continue;
    files_.clear();
    changed_ = true;
    wake_();
  }
}

}  // namespace heightstack
