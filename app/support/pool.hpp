#pragma once

#include <functional>
#include <mutex>
#include <utility>
#include <vector>

namespace heightstack {

/// Lends handles to one thread at a time, and makes more as they are needed. `Owner` is a smart pointer.
template <class Owner>
class Pool {
 public:
  explicit Pool(std::function<Owner()> make) : make_(std::move(make)) {}

  /// Calls `use` with a handle. If `use` throws, that handle is not lent again.
  template <class Use>
  void lend(const Use& use) {
    Owner handle = takeIdle();
    if (!handle) handle = make_();
    use(*handle);
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(handle));
  }

 private:
  Owner takeIdle() {
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) return nullptr;
    Owner handle = std::move(idle_.back());
    idle_.pop_back();
    return handle;
  }

  std::function<Owner()> make_;
  std::mutex mutex_;
  std::vector<Owner> idle_;
};

}  // namespace heightstack
