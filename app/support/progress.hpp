#pragma once

#include <atomic>
#include <cstdint>

#include "app/support/errors.hpp"

namespace heightstack {

/// Shared between a long job and whoever watches it, on any threads.
class Progress {
 public:
  void expect(std::uint64_t work) { total_ += work; }

  /// Throws Cancelled once the watcher has given up.
  void advance(std::uint64_t work) {
    if (cancelled_) throw Cancelled();
    done_ += work;
  }

  void cancel() { cancelled_ = true; }
  bool isCancelled() const { return cancelled_; }

  /// From 0 to 1.
  float fraction() const { return total_ == 0 ? 0 : static_cast<float>(done_) / static_cast<float>(total_); }

 private:
  std::atomic<std::uint64_t> total_ = 0;
  std::atomic<std::uint64_t> done_ = 0;
  std::atomic<bool> cancelled_ = false;
};

}  // namespace heightstack
