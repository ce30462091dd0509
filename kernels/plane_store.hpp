// The two layouts: where each plane's samples lie in a back end's memory.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

#include "kernels/buffer.hpp"
#include "kernels/job.hpp"

namespace heightstack {

struct PlaneShape {
  Size size;
  SampleType type = SampleType::f32;
  /// For a plane that passes through memory a band at a time: the rows of a band. Zero holds the whole plane.
  int bandRows = 0;

  Size held() const { return {size.width, bandRows > 0 ? bandRows : size.height}; }
};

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
  /// Allocates room for the planes, which are then known by their index. Throws OutOfMemory.
  PlaneStore(Backend& backend, Layout layout, Size grid, std::vector<PlaneShape> shapes);

  static std::size_t bytesNeeded(Layout layout, Size grid, const std::vector<PlaneShape>& shapes);

  /// Makes a banded plane hold the band from `firstRow` on, in place of the one it held. Jobs must keep within it.
  void slide(std::size_t plane, int firstRow) { arrangement_.slots.at(plane).top = firstRow; }

  /// Lets `fill` write rows of a plane in the plane's own sample type, in place where the layout allows.
  void write(std::size_t plane, int firstRow, int rowCount, const std::function<void(const Rows&)>& fill);
  /// Gives back rows of a plane as they were written.
  void read(std::size_t plane, int firstRow, const Rows& target) const;
  /// Fills a plane from one of the same shape, in any layout and on any back end. Neither may be banded.
  void copy(const PlaneRef& source, std::size_t plane);

  /// Where a plane is, for a kernel. Its meaning and its sampling are left at their defaults.
  Plane describe(std::size_t plane) const;

  Backend& backend() const { return *backend_; }
  Layout layout() const { return layout_; }
  Size grid() const { return grid_; }
  const std::vector<PlaneShape>& shapes() const { return shapes_; }
  const std::byte* data() const { return memory_.data(); }
  std::size_t bytes() const { return memory_.size(); }

 private:
  struct Slot {
    std::size_t offset;  ///< Bytes from the start of the allocation.
    std::size_t pitch;   ///< Bytes from one row to the next.
    SampleType type;
    int top = 0;
  };
  struct Arrangement {
    std::vector<Slot> slots;
    std::size_t bytes = 0;
  };

  static Arrangement arrange(Layout layout, Size grid, const std::vector<PlaneShape>& shapes);
  Rows storedRows(std::size_t plane, int firstRow, int rowCount) const;

  Backend* backend_;
  Layout layout_;
  Size grid_;
  std::vector<PlaneShape> shapes_;
  Arrangement arrangement_;
  Buffer<std::byte> memory_;
};

inline const PlaneShape& PlaneRef::shape() const { return store->shapes()[index]; }

}  // namespace heightstack
