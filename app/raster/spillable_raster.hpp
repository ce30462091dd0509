#pragma once

#include <functional>
#include <memory>

#include "app/raster/raster.hpp"
#include "app/raster/spill_pool.hpp"

namespace heightstack {

/// The samples of some cells of a grid, in host memory.
struct Piece {
  Rect cells;
  Rows rows;
  Raster own;  ///< Empty where the rows are a sheet's.

  /// Uninitialised.
  static Piece fresh(Rect cells, SampleType type) { return of(cells, Raster(cells.size(), type)); }
  static Piece of(Rect cells, Raster samples) {
    const Rows rows = samples.rows();
    return {cells, rows, std::move(samples)};
  }

  Rows part(Rect inner) const { return rows.part(inner.countedIn(cells)); }
  /// These two are for floats.
  HeightRange range() const;
  Field<float> floats() const {
    return {rows.row<float>(0), static_cast<std::ptrdiff_t>(rows.pitch / sizeof(float)), cells.left, cells.top};
  }
};

/// The samples of a rectangle of a grid: in memory if there is room, and otherwise on disk. They start uninitialised.
/// Copies share them, and threads may work on different cells at once.
class SpillableRaster {
 public:
  SpillableRaster() = default;
  /// With no room to keep to, it is in memory.
  SpillableRaster(Rect cells, SampleType type, std::shared_ptr<SpillPool> spillPool);

  Rect cells() const { return cells_; }
  SampleType type() const { return type_; }
  const std::shared_ptr<SpillPool>& spillPool() const { return spillPool_; }
  bool isOnDisk() const { return !memory_; }

  /// A change to either of these must be followed by write(), and in memory takes effect at once.
  Piece read(Rect cells) const;
  Piece bufferFor(Rect cells) const;
  /// These two convert the samples' type.
  void read(Rect cells, const Rows& target) const;
  void write(Rect cells, const Rows& samples) const;
  /// As floats, with `outside` wherever it has no sample.
  void readPadded(Rect cells, const Rows& target, float outside) const;

  /// Rows to work on at a time. In memory that is all of them.
  int bandRows() const;
  SpillableRaster copy() const;

 private:
  /// Calls `transfer` with each stretch of the file that holds these cells, and the bytes of the rows that match it.
  void forEachStretch(Rect cells, const Rows& rows,
                      const std::function<void(std::uint64_t, std::span<std::byte>)>& transfer) const;

  Rect cells_;
  SampleType type_ = SampleType::f32;
  std::shared_ptr<SpillPool> spillPool_;
  SpillPool::Claim claim_;
  std::shared_ptr<const Raster> memory_;
  std::uint64_t position_ = 0;
};

/// From north to south. All but the last have this many rows.
void forEachBand(Rect cells, int rows, const std::function<void(Rect)>& use);

}  // namespace heightstack
