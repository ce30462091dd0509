#pragma once

#include <functional>
#include <future>
#include <memory>
#include <optional>

#include "app/support/progress.hpp"

namespace heightstack {

/// Slow work on another thread, which a frame can poll without waiting.
template <class Result>
class Job {
 public:
  Job() = default;
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  ~Job() { cancel(); }

  /// Starts the work. No earlier work may be running.
  void start(std::function<Result(Progress&)> work) {
    progress_ = std::make_unique<Progress>();
    result_ = std::async(std::launch::async, std::move(work), std::ref(*progress_));
  }

  void cancel() { progress_->cancel(); }
  void wait() const {
    if (isRunning()) result_.wait();
  }
  bool isRunning() const { return result_.valid(); }
  /// Returns the progress from 0 to 1, or nothing if no work is running.
  std::optional<float> progress() const { return isRunning() ? std::optional(progress_->fraction()) : std::nullopt; }

  /// Returns the result, or rethrows the exception, once after the work has ended. Cancelled work returns nothing.
  std::optional<Result> take() {
    if (!isRunning() || result_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return std::nullopt;
    std::future<Result> ended = std::move(result_);
    if (progress_->isCancelled()) return std::nullopt;
    return ended.get();
  }

 private:
  std::unique_ptr<Progress> progress_ = std::make_unique<Progress>();
  std::future<Result> result_;
};

}  // namespace heightstack
