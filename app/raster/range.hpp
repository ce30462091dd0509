#pragma once

namespace heightstack {

/// No height or length that is typed may be larger, so that sums of them stay far from overflow.
inline constexpr double maxMetres = 1e12;

/// The metres of black and of white.
struct Range {
  double low = 0;
  double high = 1;

  bool operator==(const Range&) const = default;
};

/// The range of an image or of noise when no other is given.
inline constexpr Range defaultRange{0, 512};

}  // namespace heightstack
