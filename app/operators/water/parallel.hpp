// Loops over whole numbers on either back end, for work on graphs, which vectors do not suit.
#pragma once

#include <cstdint>

#include "app/operators/map_pool.hpp"

#ifdef __CUDACC__
#include <cuda/atomic>
#else
#include <tbb/parallel_for.h>

#include <atomic>
#endif

namespace heightstack::water {

/// The number of a cell within a window, or of a node or an edge.
using Index = std::int32_t;
inline constexpr Index none = -1;

#ifdef __CUDACC__
template <class Value>
using Atomic = cuda::atomic_ref<Value, cuda::thread_scope_device>;
inline constexpr auto relaxed = cuda::memory_order_relaxed;
/// A GPU thread that follows a long chain holds up the whole kernel, so it leaves the rest to a later one.
inline constexpr int longestWalk = 24;
inline constexpr Index longestSpan = 1;
#else
template <class Value>
using Atomic = std::atomic_ref<Value>;
inline constexpr auto relaxed = std::memory_order_relaxed;
inline constexpr int longestWalk = INT32_MAX;
inline constexpr Index longestSpan = 16384;
#endif

/// These two are for values that threads share, where an outdated one is still a right one. A GPU may then cache them.
template <class Value>
HEIGHTSTACK_HOST_DEVICE Value loadShared(Value& value) {
#ifdef __CUDA_ARCH__
  return value;
#else
  return Atomic<Value>(value).load(relaxed);
#endif
}

template <class Value>
HEIGHTSTACK_HOST_DEVICE void storeShared(Value& target, Value value) {
#ifdef __CUDA_ARCH__
  target = value;
#else
  Atomic<Value>(target).store(value, relaxed);
#endif
}

HEIGHTSTACK_HOST_DEVICE inline void lowerShared(std::uint64_t& target, std::uint64_t value) {
  for (std::uint64_t old = loadShared(target); value < old;) {
#ifdef __CUDA_ARCH__
    Atomic<std::uint64_t>(target).fetch_min(old = value, relaxed);
#else
    if (Atomic<std::uint64_t>(target).compare_exchange_weak(old, value, relaxed)) return;
#endif
  }
}

/// A kernel of this kind has `countAt(i)` items for each number that `isCandidate`. `emit(i, first)` writes them, and
/// returns that count.
template <class Kernel>
struct Collect {
  Kernel kernel;
  Index* total;
  Index capacity;

  HEIGHTSTACK_HOST_DEVICE void operator()(Index begin, Index end) const {
    Index found[longestSpan];
    Index foundCount = 0;
    for (Index i = begin; i < end; ++i) {
      found[foundCount] = i;
      foundCount += kernel.isCandidate(i) ? 1 : 0;
    }
    Index count = 0;
    Index kept = 0;
    for (Index n = 0; n < foundCount; ++n) {
      const Index own = kernel.countAt(found[n]);
      found[kept] = found[n];
      kept += own > 0 ? 1 : 0;
      count += own;
    }
    if (count == 0) return;
    Index first = Atomic<Index>(*total).fetch_add(count, relaxed);
    if (count > capacity - first) return;
    for (Index n = 0; n < kept; ++n) first += kernel.emit(found[n], first);
  }
};

/// A kernel takes one number, a span of numbers, or a cell of a window with its number.
template <class Kernel>
concept TakesSpans = requires(const Kernel kernel) { kernel(0, 1); };

/// water_kernels.cu lists the kernels for which this exists.
template <class Kernel>
void forEachIndexOnGpu(Backend& backend, Index count, const Kernel& kernel);

#ifndef __CUDACC__

/// On CUDA this returns before it is done.
template <class Kernel>
void forEachIndex([[maybe_unused]] Backend& backend, Index count, const Kernel& kernel) {
  if (count == 0) return;
#if HEIGHTSTACK_HAS_CUDA
  if (backend.stream() != nullptr) return forEachIndexOnGpu(backend, count, kernel);
#endif

  tbb::parallel_for(0, count, longestSpan, [&](Index begin) {
    // With a copy, the compiler knows that stores leave the kernel's fields alone.
    const Kernel own = kernel;
    const Index end = std::min(begin + longestSpan, count);
    if constexpr (TakesSpans<Kernel>) {
      own(begin, end);
    } else {
      for (Index i = begin; i < end; ++i) own(i);
    }
  });
}

#endif

template <class Value>
struct Fill {
  Value* values;
  Value value;

  HEIGHTSTACK_HOST_DEVICE void operator()(Index i) const { values[i] = value; }
};

#ifndef __CUDACC__

/// A number in a back end's memory, which kernels raise and the host reads.
class Counter {
 public:
  explicit Counter(MapPool& pool) : backend_(&pool.backend()), value_(pool.takeArray<Index>(1)) {}

  /// Sets the number to zero, and returns its address.
  Index* reset() const {
    forEachIndex(*backend_, 1, Fill<Index>{value_.data, 0});
    return value_.data;
  }
  /// Waits for the kernels that have been started.
  Index read() const {
    Index value = 0;
    backend_->copy(std::as_bytes(value_.span()), reinterpret_cast<std::byte*>(&value));
    return value;
  }

 private:
  Backend* backend_;
  Array<Index> value_;
};

/// Returns how many items there are. If that is more than the capacity, not all were written. Their order varies.
template <class Kernel>
Index collect(MapPool& pool, Index count, Index capacity, const Kernel& kernel) {
  const Counter total(pool);
  forEachIndex(pool.backend(), count, Collect<Kernel>{kernel, total.reset(), capacity});
  return total.read();
}

#endif

}  // namespace heightstack::water
