#pragma once

#include <tbb/parallel_for.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <mutex>

namespace heightstack {

/// Runs `work(i)` for each i below `count` on all cores, lowest first. Of several failures it throws the lowest one's,
/// so that the same files always give the same message.
template <class Work>
void forEachInOrder(std::size_t count, const Work& work, std::size_t mostAtOnce = SIZE_MAX) {
  std::atomic<std::size_t> next = 0;
  std::mutex mutex;
  std::size_t failed = count;
  std::exception_ptr failure;
  const auto workers = std::min(
      {count, std::max<std::size_t>(mostAtOnce, 1), static_cast<std::size_t>(tbb::this_task_arena::max_concurrency())});
  tbb::parallel_for(std::size_t{0}, workers, [&](std::size_t /*worker*/) {
    for (std::size_t i = next++; i < count; i = next++) {
      try {
        // Isolation stops a thread that waits inside one task from starting another, and so leaving the first
        // unfinished.
        tbb::this_task_arena::isolate([&] { work(i); });
      } catch (...) {
        next = count;
        const std::scoped_lock lock(mutex);
        if (i < failed) failure = std::current_exception();
        failed = std::min(failed, i);
      }
    }
  });
  if (failure) std::rethrow_exception(failure);
}

inline std::size_t mostBlocksInFlight() {
  return 2 * static_cast<std::size_t>(tbb::this_task_arena::max_concurrency());
}

/// Calls `make` for each of `count` blocks on any core, and then calls the functions that it returned, in order. At
/// most mostBlocksInFlight() blocks are unfinished at a time.
inline void makeInOrder(int count, const std::function<std::function<void()>(int)>& make) {
  using Finish = std::function<void()>;
  int next = 0;
  const auto deal = [&](tbb::flow_control& control) {
    if (next >= count) control.stop();
    return next++;
  };
  tbb::parallel_pipeline(
      mostBlocksInFlight(),
      tbb::make_filter<void, int>(tbb::filter_mode::serial_in_order, deal) &
          tbb::make_filter<int, Finish>(tbb::filter_mode::parallel, make) &
          tbb::make_filter<Finish, void>(tbb::filter_mode::serial_in_order, [](const Finish& finish) { finish(); }));
}

}  // namespace heightstack
