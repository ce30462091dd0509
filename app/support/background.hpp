#pragma once

#include <tbb/task_group.h>

#include <functional>
#include <utility>

namespace heightstack {

/// One piece of work at a time that goes on beside its owner's, within the limit on threads.
class Background {
 public:
  Background() = default;
  Background(const Background&) = delete;
  Background& operator=(const Background&) = delete;
  ~Background() noexcept {
    try {
      wait();
    } catch (...) {
      return;  // Only another failure leaves work unfinished, and that one is reported.
    }
  }

  /// Both wait for the last piece, and throw what that threw.
  void start(std::function<void()> work) {
    wait();
    group_.run(std::move(work));
  }
  void wait() { group_.wait(); }

 private:
  tbb::task_group group_;
};

}  // namespace heightstack
