// Samples as files and layers hold them, before they mean metres.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "kernels/geometry.hpp"

namespace heightstack {

/// The types run from narrowest to widest, and each holds every value of those before it.
enum class SampleType : std::uint8_t { u8, u16, f32 };

/// Calls `visit` with a zero of the C++ type that holds samples of `type`.
template <class Visitor>
constexpr decltype(auto) withSampleType(SampleType type, Visitor&& visit) {
  if (type == SampleType::u8) return visit(std::uint8_t{});
  if (type == SampleType::u16) return visit(std::uint16_t{});
  return visit(float{});
}

constexpr std::size_t bytesOf(SampleType type) {
  return withSampleType(type, [](auto sample) { return sizeof(sample); });
}

std::string_view nameOf(SampleType type);

/// A sample means `sample * scale + offset`. The void code, and a NaN, mark voids.
struct SampleMeaning {
  float scale = 1;
  float offset = 0;
  std::optional<float> voidCode;

  bool operator==(const SampleMeaning&) const = default;
};

/// A view of rows of samples in host memory.
struct Rows {
  std::byte* data = nullptr;
  Size size;
  SampleType type = SampleType::f32;
  std::size_t pitch = 0;  ///< The bytes from one row to the next.

  template <class Sample = std::byte>
  Sample* row(int index) const {
    return reinterpret_cast<Sample*>(data + static_cast<std::size_t>(index) * pitch);
  }
  std::size_t rowBytes() const { return static_cast<std::size_t>(size.width) * bytesOf(type); }
  /// Returns how many rows can be treated as one contiguous stretch of memory.
  int rowsWithoutGap() const { return pitch == rowBytes() ? size.height : 1; }
  Rows band(int first, int count) const { return {row(first), {size.width, count}, type, pitch}; }
  Rows part(Rect rect) const { return {row(rect.top) + rect.left * bytesOf(type), rect.size(), type, pitch}; }
};

inline Rows rowOver(std::span<float> values) {
  return {reinterpret_cast<std::byte*>(values.data()),
          {static_cast<int>(values.size()), 1},
          SampleType::f32,
          values.size_bytes()};
}

/// Copies rows of equal size, keeping each sample's number. The target's type must be able to hold them.
void copySamples(const Rows& source, const Rows& target);

/// Returns how many rows of this length make a band: few enough to stay in a core's cache, and at least one.
int rowsPerBand(std::size_t rowBytes);

}  // namespace heightstack
