// Working memory for maps, which is used again since allocating on a GPU takes longer than most passes.
#pragma once

#include <memory>
#include <vector>

#include "kernels/buffer.hpp"

namespace heightstack {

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

/// Only one thread at a time may use a pool.
class MapPool {
 public:
  explicit MapPool(Backend& backend) : backend_(&backend) {}

  Backend& backend() const { return *backend_; }
  /// Returns an uninitialised map. Its memory is free again when the last copy is destroyed.
  Map take(Rect cells);

 private:
  Backend* backend_;
  std::vector<std::shared_ptr<Buffer<float>>> buffers_;
};

}  // namespace heightstack
