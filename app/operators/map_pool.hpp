// Working memory for maps, which is used again since allocating on a GPU takes longer than most passes.
#pragma once

#include <memory>
#include <vector>

#include "kernels/buffer.hpp"

namespace heightstack {

/// Vectors of a batch share their addresses and weights, and hide each other's latency.
inline constexpr int batchVectors = 4;

template <class Kernel>
concept TakesBatches = requires(const Kernel kernel) { kernel.template batch<1>(0, 0); };

/// The cells and the memory that a kernel writes to.
struct MapTarget {
  Field<float> field;
  Rect cells;
};

/// Floats for a rectangle of cells, in a back end's memory. Copies share them.
struct Map {
  Field<float> field;
  Rect cells;
  std::shared_ptr<Buffer<float>> memory;  ///< The memory is null if the map only refers to a cache.

  MapView view() const { return {field.readOnly(), cells}; }
  MapTarget target() const { return {field, cells}; }
  /// Returns whether only this map and its pool hold the memory, so that it may be overwritten.
  bool isUnshared() const { return memory.use_count() == 2; }
};

/// Values in a back end's memory, from a pool. Copies share them.
template <class Value>
struct Array {
  Value* data = nullptr;
  int count = 0;
  std::shared_ptr<Buffer<float>> memory;

  /// The array must be in host memory.
  std::span<Value> span() const { return {data, static_cast<std::size_t>(count)}; }
};

/// Only one thread at a time may use a pool.
class MapPool {
 public:
  explicit MapPool(Backend& backend) : backend_(&backend) {}

  Backend& backend() const { return *backend_; }
  /// Returns an uninitialised map. Its memory is free again when the last copy is destroyed.
  Map take(Rect cells);
  /// Gives the memory that no map holds back to the back end.
  void releaseUnused() {
    std::erase_if(buffers_, [](const auto& buffer) { return buffer.use_count() == 1; });
  }
  template <class Value>
  Array<Value> takeArray(int count) {
    const auto memory = takeFloats(divideUp(std::max(count, 1) * sizeof(Value), sizeof(float)));
    return {reinterpret_cast<Value*>(memory->data()), count, memory};
  }
  template <class Value>
  Array<Value> upload(std::span<const Value> values) {
    Array<Value> array = takeArray<Value>(static_cast<int>(values.size()));
    if (!values.empty()) backend_->copy(std::as_bytes(values), reinterpret_cast<std::byte*>(array.data));
    return array;
  }

 private:
  std::shared_ptr<Buffer<float>> takeFloats(std::size_t count);
  Backend* backend_;
  std::vector<std::shared_ptr<Buffer<float>>> buffers_;
};

}  // namespace heightstack
