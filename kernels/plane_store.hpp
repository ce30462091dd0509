// The two layouts: where each plane's samples lie in a back end's memory.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "kernels/buffer.hpp"
#include "kernels/job.hpp"

namespace heightstack {

struct PlaneShape {
  Size size;
  SampleType type = SampleType::f32;
  /// For a plane that passes through memory piece by piece: the samples that are held, from a multiple of
  /// windowAlignment columns on. It may be empty.
  std::optional<Rect> part;

  Rect held() const { return part.value_or(Rect::of(size)); }
};

SampleType widestOf(const std::vector<PlaneShape>& shapes);

class PlaneStore;

struct PlaneRef {
  std::shared_ptr<const PlaneStore> store;
  std::size_t index = 0;

  const PlaneShape& shape() const;
  bool operator==(const PlaneRef&) const = default;
};

/// Planes that load together, in one allocation. Threads may write and read different rows at once.
class PlaneStore {
 public:
  /// Allocates the planes, which are then known by their index, and two buffers of `bytesForParts` for parts of planes.
  /// Throws OutOfMemory.
  PlaneStore(Backend& backend, Layout layout, Size grid, std::vector<PlaneShape> shapes, std::size_t bytesForParts = 0);

  /// Wraps samples that are already in the back end's memory, and that the caller still owns. They can be a layer as
  /// large as the grid, in the table layout, or be copied. Rows must start at multiples of 16 samples, as
  /// cudaMallocPitch puts them.
  static PlaneRef borrow(Backend& backend, const void* samples, Size size, SampleType type, std::size_t pitchBytes);

  /// These return the bytes needed for the whole planes, and for the planes that are held in part.
  static std::size_t bytesNeeded(Layout layout, Size grid, const std::vector<PlaneShape>& shapes);
  static std::size_t bytesForParts(Layout layout, const std::vector<PlaneShape>& shapes);

  /// Returns a store of the same planes in the same allocation, with other parts, which can be written while jobs read
  /// this store's. The new parts overwrite those of the store before this one. Jobs must keep within the parts.
  std::shared_ptr<PlaneStore> withParts(std::vector<PlaneShape> shapes) const;

  /// Lets `fill` write the held columns of some rows of a plane, in the plane's own sample type, in place where the
  /// layout allows.
  void write(std::size_t plane, int firstRow, int rowCount, const std::function<void(const Rows&)>& fill);
  /// Reads back rows of a plane as they were written.
  void read(std::size_t plane, int firstRow, const Rows& target) const;
  /// Fills a plane, or some of its rows, from one that holds the same columns, in any layout and on any back end.
  void copy(const PlaneRef& source, std::size_t plane) { copy(source, plane, 0, shapes_[plane].size.height); }
  void copy(const PlaneRef& source, std::size_t plane, int firstRow, int rowCount);

  /// Returns a plane's descriptor for a kernel. Its meaning and its sampling are left at their defaults.
  Plane describe(std::size_t plane) const;

  Backend& backend() const { return *backend_; }
  Layout layout() const { return layout_; }
  Size grid() const { return grid_; }
  const std::vector<PlaneShape>& shapes() const { return shapes_; }
  const std::byte* data() const { return data_; }
  std::size_t bytes() const { return memory_ ? memory_->size() : 0; }
  bool isBorrowed() const { return !memory_; }

 private:
  struct Slot {
    std::size_t offset;  ///< The bytes from the start of the allocation.
    std::size_t pitch;   ///< The bytes from one row to the next.
    SampleType type;
  };
  struct Arrangement {
    std::vector<Slot> slots;
    std::size_t bytes = 0;
  };

  PlaneStore() = default;
  static Arrangement arrange(Layout layout, Size grid, const std::vector<PlaneShape>& shapes);
  void arrangeParts();
  Rows storedRows(std::size_t plane, int firstRow, int rowCount) const;

  Backend* backend_ = nullptr;
  Layout layout_ = Layout::table;
  Size grid_;
  std::vector<PlaneShape> shapes_;
  Arrangement arrangement_;
  std::size_t bytesForParts_ = 0;
  bool usesSecondHalf_ = false;  ///< Whether the parts lie in the second of their two buffers.
  std::shared_ptr<const Buffer<std::byte>> memory_;
  std::byte* data_ = nullptr;
};

inline const PlaneShape& PlaneRef::shape() const { return store->shapes()[index]; }

}  // namespace heightstack
