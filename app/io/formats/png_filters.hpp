// Applies and undoes PNG's row filters with vector instructions.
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
  /// Returns false on a processor with no vector instructions.
  static bool isAvailable();

  PngUnfilter(int width, SampleType type);

  /// Returns the number of rows that are unfiltered at once.
  int capacity() const { return capacity_; }

  /// Takes up to capacity() rows as they were inflated, each a filter byte and then pixels of `channels` samples.
  void unfilter(const std::uint8_t* filtered, int rowCount, int channels, int channel);

  /// Copies out some of the unfiltered rows, in the host's byte order.
  void copyRows(int firstRow, const Rows& target) const;

 private:
  int capacity_;
  Raster padded_;
  Rows rows_;  ///< The rows within the padding. Row -1 is the last row of the previous call.
  int lastRow_ = -1;
};

}  // namespace heightstack
