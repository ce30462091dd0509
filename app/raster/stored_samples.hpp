// Converts the number types that files store to the three that layers have.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "app/raster/reader.hpp"

namespace heightstack {

enum class StoredType : std::uint8_t { u8, i8, u16, i16, u32, i32, f32, f64 };

/// This is added to a signed 16-bit sample to make it unsigned. The lowest, -32768, becomes the void code 0.
inline constexpr float int16Bias = 32768;

std::size_t bytesOf(StoredType type);

/// Describes how a file stores its numbers.
struct Storage {
  StoredType type = StoredType::u8;
  std::optional<double> nodata;  ///< The value is a stored number, before the scale and offset.
  double scale = 1;              ///< The scale and offset give the header's unit.
  double offset = 0;

  /// Sets the header's type, depth, white, meaning and kind. Its georeference, unit and planes must be set already.
  void describeIn(RasterHeader& header) const;

  /// Converts one row of `target` from samples that lie `stride` samples apart.
  void convert(const std::byte* stored, std::size_t stride, const Rows& target) const;
};

}  // namespace heightstack
