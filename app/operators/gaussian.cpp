#include "app/operators/gaussian.hpp"

#include <algorithm>
#include <cmath>

namespace heightstack {
namespace {

/// Returns a tent, and takes it from the variance, which is then in the samples that the tent gives.
Decimation takeTent(int stride, double& variance) {
  variance = (variance - (1.0 * stride * stride - 1) / 6) / stride / stride;
  return {stride, stride - 1, {static_cast<float>(1.0 / stride / stride)}};
}

}  // namespace

GaussianAxis::GaussianAxis(double sigma, int side) {
  // A wider Gaussian would be level across the whole grid.
  sigma = std::clamp(sigma, 1e-3, 16.0 * side);
  constexpr double tentFrom = 10;
  double variance = sigma * sigma;
  if (sigma >= tentFrom) {
    constexpr int firstOfTwo = 32;
    const int stride = static_cast<int>(sigma / 3);
    const bool takesTwo = stride >= 3 * firstOfTwo;
    tent = takeTent(takesTwo ? firstOfTwo : stride, variance);
    if (takesTwo) secondTent = takeTent(stride / firstOfTwo, variance);
  }
  // The spline's samples may lie nearly a standard deviation apart before they alias.
  gaussian.stride = std::max(static_cast<int>(sigma / tentStride() / 1.1), 1);
  if (stride() > 1) variance -= gaussian.stride * gaussian.stride / 3.0;
  gaussian.radius = std::min(static_cast<int>(std::lround(3.5 * std::sqrt(variance))), Decimation::mostTaps / 2);
  const auto tapAt = [&](int distance) { return std::exp(-distance * distance / (2 * variance)); };
  double sum = 0;
  for (int distance = -gaussian.radius; distance <= gaussian.radius; ++distance) sum += tapAt(distance);
  for (int distance = -gaussian.radius; distance <= gaussian.radius; ++distance)
    gaussian.taps[gaussian.radius + distance] = static_cast<float>(tapAt(distance) / sum);
}

float Gaussian::fullWeight() const {
  float weight = 1;
  for (const Decimation* filter : {&rows.gaussian, &columns.gaussian}) {
    float sum = 0;
    for (int index = 0; index <= 2 * filter->radius; ++index) sum += weight * filter->taps[index];
    weight = sum;
  }
  return weight;
}

}  // namespace heightstack
