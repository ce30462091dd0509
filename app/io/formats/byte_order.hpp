#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "kernels/samples.hpp"

namespace heightstack {

static_assert(std::endian::native == std::endian::little, "readers and writers assume a little-endian host");

/// Returns the unsigned number in `count` bytes.
inline std::uint32_t numberAt(const void* data, int count, std::endian order) {
  const auto* bytes = static_cast<const std::uint8_t*>(data);
  std::uint32_t number = 0;
  for (int i = 0; i < count; ++i) number = number << 8 | bytes[order == std::endian::big ? i : count - 1 - i];
  return number;
}

inline void swapBytes(const Rows& rows) {
  const int width = rows.size.width;
  for (int y = 0; y < rows.size.height; ++y) {
    if (rows.type == SampleType::u16) {
      auto* row = rows.row<std::uint16_t>(y);
      std::transform(row, row + width, row, [](std::uint16_t sample) { return std::rotl(sample, 8); });
    } else if (rows.type == SampleType::f32) {
      for (std::byte* sample = rows.row(y); sample < rows.row(y) + rows.rowBytes(); sample += 4)
        std::reverse(sample, sample + 4);
    }
  }
}

}  // namespace heightstack
