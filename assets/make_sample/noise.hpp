// Gradient noise from a hash of its own, since the standard distributions differ between libraries.
#pragma once

#include "assets/make_sample/surface.hpp"

namespace heightstack::sample {

constexpr unsigned scrambled(unsigned bits) {
  for (int round = 0; round < 3; ++round) bits = (bits ^ (bits >> 15)) * 0x9e3779b1U;
  return bits;
}

struct Noise {
  float wavelength = 1;  ///< The wavelength of the first octave, in metres.
  int octaves = 1;
  unsigned seed = 0;

  /// Returns noise that lies mostly from -0.5 to 0.5.
  float at(Point point) const;
};

/// Moves a point by up to about a quarter of `wavelength`, so that what is drawn with it bends.
Point warped(Point point, float wavelength, unsigned seed);

}  // namespace heightstack::sample
