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
  Raster own;  ///< This is empty if the rows belong to a SpillableRaster.

  /// Returns a piece with uninitialised samples.
  static Piece fresh(Rect cells, SampleType type) { return of(cells, Raster(cells.size(), type)); }
  static Piece of(Rect cells, Raster samples) {
    const Rows rows = samples.rows();
    return {cells, rows, std::move(samples)};
  }

  Rows part(Rect inner) const { return rows.part(inner.countedIn(cells)); }
  /// range and floats need samples that are floats.
  HeightRange range() const;
  Field<float> floats() const {
    return {rows.row<float>(0), static_cast<std::ptrdiff_t>(rows.pitch / sizeof(float)), cells.left, cells.top};
  }
};

/// Holds a rectangle of samples in memory if the pool has space, and otherwise on disk. They start uninitialised.
/// Copies share the samples, and threads may work on different cells at once.
class SpillableRaster {
 public:
  SpillableRaster() = default;
  /// With a null pool, the samples are always in memory.
  SpillableRaster(Rect cells, SampleType type, std::shared_ptr<SpillPool> spillPool);

  Rect cells() const { return cells_; }
  SampleType type() const { return type_; }
  const std::shared_ptr<SpillPool>& spillPool() const { return spillPool_; }
  bool isOnDisk() const { return !memory_; }

  /// A change to a piece from read or bufferFor must be followed by write. In memory, it takes effect at once.
  Piece read(Rect cells) const;
  Piece bufferFor(Rect cells) const;
  /// read and write convert between sample types.
  void read(Rect cells, const Rows& target) const;
  void write(Rect cells, const Rows& samples) const;
  /// Reads floats, and gives `outside` for cells that the raster does not hold.
  void readPadded(Rect cells, const Rows& target, float outside) const;

  /// Returns how many rows to work on at a time. In memory, that is all of them.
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

/// Passes bands of the cells to `use`, from north to south. All but the last have this many rows.
void forEachBand(Rect cells, int rows, const std::function<void(Rect)>& use);

}  // namespace heightstack
