#pragma once

#include <cmath>

namespace heightstack {

/// Rounds to a step near a hundredth of `scale`, so that a value is short in the stack file.
inline double roundedToScale(double value, double scale) {
  const double digits = 2 - std::floor(std::log10(scale));
  const double power = std::pow(10, std::abs(digits));
  return digits > 0 ? std::round(value * power) / power : std::round(value / power) * power;
}

}  // namespace heightstack
