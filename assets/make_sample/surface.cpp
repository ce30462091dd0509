#include "assets/make_sample/surface.hpp"

#include <cmath>

namespace heightstack::sample {
namespace {

/// Evaluates the Catmull-Rom spline through `sampleAt` of each whole number.
template <class SampleAt>
float spline(float position, const SampleAt& sampleAt) {
  const int whole = std::floor(position);
  const float t = position - whole;
  const float a = sampleAt(whole - 1);
  const float b = sampleAt(whole);
  const float c = sampleAt(whole + 1);
  const float d = sampleAt(whole + 2);
  return b + t / 2 * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
}

}  // namespace

float Surface::at(Point point) const {
  return spline((extent / 2 - point.north) / cellSize(), [&](int row) {
    return spline((extent / 2 + point.east) / cellSize(), [&](int column) { return at(column, row); });
  });
}

Surface blurred(Surface surface, float radius) {
  const float deviation = radius / surface.cellSize();
  const int reach = std::ceil(4 * deviation);
  std::vector<float> weights;
  float total = 0;
  for (int offset = -reach; offset <= reach; ++offset) {
    total += weights.emplace_back(std::exp(-0.5f * offset * offset / (deviation * deviation)));
  }
  // Each pass blurs along the rows and transposes, so two blur both ways.
  for (int pass = 0; pass < 2; ++pass) {
    const Surface source = surface;
    for (int cell = 0; cell < source.cells(); ++cell) {
      const int column = cell % source.side;
      const int row = cell / source.side;
      float sum = 0;
      for (int offset = -reach; offset <= reach; ++offset) {
        sum += weights[offset + reach] * source.at(column + offset, row);
      }
      surface[column * source.side + row] = sum / total;
    }
  }
  return surface;
}

}  // namespace heightstack::sample
