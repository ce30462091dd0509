#pragma once

#include <atomic>
#include <cstdint>

#include "app/support/errors.hpp"

namespace heightstack {

/// Tracks the progress of a long job. The job and its observer may use it from any threads.
class Progress {
 public:
  void expect(std::uint64_t work) { total_ += work; }

  /// Throws Cancelled if cancel() has been called.
  void advance(std::uint64_t work) {
    if (cancelled_) throw Cancelled();
    done_ += work;
  }

  void cancel() { cancelled_ = true; }
  bool isCancelled() const { return cancelled_; }

  /// Returns the share of the work that is done, from 0 to 1.
  float fraction() const { return total_ == 0 ? 0 : static_cast<float>(done_) / static_cast<float>(total_); }

 private:
  std::atomic<std::uint64_t> total_ = 0;
  std::atomic<std::uint64_t> done_ = 0;
  std::atomic<bool> cancelled_ = false;
};

}  // namespace heightstack
