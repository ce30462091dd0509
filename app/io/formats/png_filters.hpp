// PNG's row filters, in vector instructions.
#pragma once

#include <cstddef>
#include <cstdint>

#include "app/raster/raster.hpp"

namespace heightstack {

inline constexpr std::uint8_t upFilter = 2;
inline constexpr std::uint8_t paethFilter = 4;

/// Filters `count` bytes. Both rows must have `pixelBytes` of zeros before them.
void applyPaethFilter(const std::uint8_t* row, const std::uint8_t* above, std::size_t count, int pixelBytes,
                      std::uint8_t* target);

/// Undoes the filters of one channel. Each sample depends on those to its left and above, so a row cannot be done in
/// vectors, but a diagonal across many rows can.
class PngUnfilter {
 public:
  /// False on a processor with no vector instructions.
  static bool isAvailable();

  PngUnfilter(int width, SampleType type);

  /// How many rows are undone at once.
  int capacity() const { return capacity_; }

  /// Takes up to capacity() rows as they were inflated, each a filter byte and then pixels of `channels` samples.
  void unfilter(const std::uint8_t* filtered, int rowCount, int channels, int channel);

  /// Copies out some of those rows, in the host's byte order.
  void copyRows(int firstRow, const Rows& target) const;

 private:
  int capacity_;
  Raster padded_;
  Rows rows_;  ///< Inside the padding. Row -1 is the last of the call before.
  int lastRow_ = -1;
};

}  // namespace heightstack
