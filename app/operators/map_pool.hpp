// Working memory for maps, which is used again since allocating on a GPU takes longer than most passes.
#pragma once

#include <memory>
#include <vector>

#include "kernels/buffer.hpp"

namespace heightstack {

/// Where a kernel writes.
struct MapTarget {
  Field<float> field;
  Rect cells;
};

/// Floats for a rectangle of cells, in a back end's memory. Copies share them.
struct Map {
  Field<float> field;
  Rect cells;
  std::shared_ptr<Buffer<float>> memory;  ///< Null where it only refers to a cache.

  MapView view() const { return {field.readOnly(), cells}; }
  MapTarget target() const { return {field, cells}; }
  /// Whether only it and its pool hold its memory, so that it may be overwritten.
  bool isUnshared() const { return memory.use_count() == 2; }
};

/// One thread at a time may use it.
class MapPool {
 public:
  explicit MapPool(Backend& backend) : backend_(&backend) {}

  Backend& backend() const { return *backend_; }
  /// Uninitialised. Its memory is free again when the last copy goes.
  Map take(Rect cells);

 private:
  Backend* backend_;
  std::vector<std::shared_ptr<Buffer<float>>> buffers_;
};

}  // namespace heightstack
