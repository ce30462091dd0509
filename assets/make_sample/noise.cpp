#include "assets/make_sample/noise.hpp"

#include <cmath>

namespace heightstack::sample {
namespace {

float octaveAt(Point point, unsigned seed) {
  const int left = std::floor(point.east);
  const int bottom = std::floor(point.north);
  const auto ramp = [&](int x, int y) {
    const unsigned bits = scrambled(scrambled(scrambled(seed) + x) + y);
    return ((bits >> 16) / 32768.0f - 1) * (point.east - x) + ((bits & 0xffff) / 32768.0f - 1) * (point.north - y);
  };
  const float across = smoothStep(0, 1, point.east - left);
  return std::lerp(std::lerp(ramp(left, bottom), ramp(left + 1, bottom), across),
                   std::lerp(ramp(left, bottom + 1), ramp(left + 1, bottom + 1), across),
                   smoothStep(0, 1, point.north - bottom));
}

}  // namespace

float Noise::at(Point point) const {
  point = {point.east / wavelength, point.north / wavelength};
  float sum = 0;
  for (int octave = 0; octave < octaves; ++octave) {
    sum += octaveAt(point, seed * 16 + octave) / (1 << octave);
    // Turning each octave as it doubles keeps their lattices from lining up.
    point = {1.6f * point.east - 1.2f * point.north + 0.37f, 1.2f * point.east + 1.6f * point.north + 0.61f};
  }
  return sum;
}

Point warped(Point point, float wavelength, unsigned seed) {
  return {point.east + 0.4f * wavelength * Noise{wavelength, 2, seed}.at(point),
          point.north + 0.4f * wavelength * Noise{wavelength, 2, seed + 1}.at(point)};
}

}  // namespace heightstack::sample
