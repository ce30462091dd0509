#pragma once

#include <tbb/task_group.h>

#include <functional>
#include <utility>

namespace heightstack {

/// Runs one task at a time in the background, within the limit on threads.
class Background {
 public:
  Background() = default;
  Background(const Background&) = delete;
  Background& operator=(const Background&) = delete;
  ~Background() noexcept {
    try {
      wait();
    } catch (...) {
      return;  // Work is left unfinished only by another failure, and that one is reported.
    }
  }

  /// start and wait both wait for the previous task, and rethrow its exception.
  void start(std::function<void()> work) {
    wait();
    group_.run(std::move(work));
  }
  void wait() { group_.wait(); }

 private:
  tbb::task_group group_;
};

}  // namespace heightstack
