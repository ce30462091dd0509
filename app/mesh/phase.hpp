#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>

#include "app/support/progress.hpp"

namespace heightstack {

/// A part of a job, worth a fixed amount of its progress however many steps it turns out to have.
class Phase {
 public:
  Phase(Progress& progress, std::uint64_t worth) : progress_(progress), left_(worth), worth_(worth) {
    progress.expect(worth);
  }

  /// Advances by a share of the phase. Any thread may call it. Throws Cancelled.
  void advance(double share) {
    const auto work = static_cast<std::int64_t>(share * static_cast<double>(worth_));
    progress_.advance(std::clamp<std::int64_t>(left_.fetch_sub(work), 0, work));
  }
  void finish() { advance(1); }

 private:
  Progress& progress_;
  std::atomic<std::int64_t> left_;
  std::uint64_t worth_;
};

}  // namespace heightstack
