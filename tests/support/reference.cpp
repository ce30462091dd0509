#include "tests/support/reference.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <random>

namespace heightstack::test {
namespace {

double monotoneSlope(double before, double after) {
  if (before * after <= 0) return 0;
  return std::copysign(std::min({std::abs(before + after) / 2, 3 * std::abs(before), 3 * std::abs(after)}), before);
}

/// Evaluates a cubic Hermite spline between p[1] and p[2], in its textbook basis.
double hermite(std::array<double, 4> p, double t) {
  if (std::isnan(p[1]) || std::isnan(p[2])) return t < 0.5 ? p[1] : p[2];
  if (std::isnan(p[0])) p[0] = 2 * p[1] - p[2];
  if (std::isnan(p[3])) p[3] = 2 * p[2] - p[1];
  return (2 * t * t * t - 3 * t * t + 1) * p[1] +
         (t * t * t - 2 * t * t + t) * monotoneSlope(p[1] - p[0], p[2] - p[1]) + (3 * t * t - 2 * t * t * t) * p[2] +
         (t * t * t - t * t) * monotoneSlope(p[2] - p[1], p[3] - p[2]);
}

float valueAt(const ReferencePlane& plane, const std::optional<ReferencePlane>& coverage, Size grid, int column,
              int row) {
  const auto sample = [&](int x, int y) -> double {
    if (x < 0 || y < 0 || x >= plane.size.width || y >= plane.size.height) return NAN;
    const std::size_t i = static_cast<std::size_t>(y) * plane.size.width + x;
    return plane.samples[i] == plane.meaning.voidCode || (coverage && coverage->samples[i] == 0) ? NAN
                                                                                                 : plane.samples[i];
  };
  double value = sample(column, row);
  if (plane.size != grid) {
    const double x = column * (plane.size.width - 1.0) / std::max(grid.width - 1, 1);
    const double y = row * (plane.size.height - 1.0) / std::max(grid.height - 1, 1);
    const int top = static_cast<int>(y);
    std::array<double, 4> across{};
    for (int i = 0; i < 4; ++i) {
      const int at = static_cast<int>(x) - 1 + i;
      across[i] = hermite({sample(at, top - 1), sample(at, top), sample(at, top + 1), sample(at, top + 2)}, y - top);
    }
    value = hermite(across, x - std::floor(x));
  }
  return static_cast<float>(value) * plane.meaning.scale + plane.meaning.offset;
}

float blended(Blend blend, float h, float v, float k) {
  const float overlap = std::fmax(k - std::abs(h - v), 0.0f);
  switch (blend) {
    case Blend::add: return h + v;
    case Blend::subtract:
    case Blend::difference: return h - v;
    case Blend::multiply: return h * v;
    case Blend::replace: return v;
    case Blend::min: return std::fmin(h, v);
    case Blend::max: return std::fmax(h, v);
    case Blend::smoothMin: return std::fmin(h, v) - overlap * overlap / (4 * k);
    case Blend::smoothMax: return std::fmax(h, v) + overlap * overlap / (4 * k);
  }
  return NAN;
}

float applied(Blend blend, float h, float v, float w, float k) {
  if (std::isnan(v)) return blend == Blend::difference ? v : h;
  if (w == 0) return h;
  if (w == 1 || std::isnan(h)) return blended(blend, h, v, k);
  return h + w * (blended(blend, h, v, k) - h);
}

float heightAt(Size grid, std::span<const ReferenceLayer> layers, int column, int row) {
  float h = 0;
  for (const ReferenceLayer& layer : layers) {
    const float v = valueAt(layer.heights, layer.coverage, grid, column, row);
    float w = 1;
    if (layer.mask) w *= std::fmin(std::fmax(valueAt(*layer.mask, {}, grid, column, row), 0.0f), 1.0f);
    w *= layer.opacity;
    if (layer.coverage) w *= std::fmin(valueAt(*layer.coverage, layer.coverage, grid, column, row), 1.0f);
    h = &layer == layers.data() ? w * v : applied(layer.blend, h, v, w, layer.smooth);
  }
  return std::isnan(h) ? voidHeight : h + 0.0f;
}

}  // namespace

ReferencePlane ReferencePlane::random(Size size, SampleType type, unsigned seed) {
  std::mt19937 random(seed);
  const unsigned levels = type == SampleType::u8 ? 256 : 65536;
  ReferencePlane plane{
      size, type, std::vector<float>(size.cells()), {.scale = 97.3f / levels, .offset = seed % 7 - 30.1f}};
  for (float& sample : plane.samples)
    sample = static_cast<float>(random() % levels) * (type == SampleType::f32 ? 0.987f : 1);
  return plane;
}

std::vector<float> referenceHeights(Size grid, std::span<const ReferenceLayer> layers) {
  std::vector<float> heights;
  for (int row = 0; row < grid.height; ++row) {
    for (int column = 0; column < grid.width; ++column) heights.push_back(heightAt(grid, layers, column, row));
  }
  return heights;
}

float6 referenceVertex(const Grid& grid, std::span<const float> heights, int column, int row) {
  const auto at = [&](int x, int y) -> double {
    const bool inside = x >= 0 && y >= 0 && x < grid.size.width && y < grid.size.height;
    return inside ? heights[static_cast<std::size_t>(y) * grid.size.width + x] : NAN;
  };
  const double here = at(column, row);
  const auto slope = [&](double before, double after, double cell) {
    if (std::isnan(here) || (std::isnan(before) && std::isnan(after))) return 0.0;
    if (std::isnan(before)) return (after - here) / cell;
    return std::isnan(after) ? (here - before) / cell : (after - before) / (2 * cell);
  };
  const double east = slope(at(column - 1, row), at(column + 1, row), grid.cellWidth);
  const double north = slope(at(column, row + 1), at(column, row - 1), grid.cellHeight);
  const double length = std::hypot(east, north, 1.0);
  const auto floats = [](double x, double y, double z) {
    return float6::float3{static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
  };
  return {floats(column * grid.cellWidth, (grid.size.height - 1 - row) * grid.cellHeight, here),
          floats(-east / length, -north / length, 1 / length)};
}

testing::AssertionResult sameHeights(std::span<const float> actual, std::span<const float> expected, double tolerance) {
  if (actual.size() != expected.size())
    return testing::AssertionFailure() << actual.size() << " cells, not " << expected.size();
  for (std::size_t i = 0; i < actual.size(); ++i) {
    const bool equalBits = std::bit_cast<std::uint32_t>(actual[i]) == std::bit_cast<std::uint32_t>(expected[i]);
    if (equalBits || std::abs(actual[i] - expected[i]) < tolerance) continue;
    return testing::AssertionFailure() << "cell " << i << " is " << actual[i] << ", not " << expected[i];
  }
  return testing::AssertionSuccess();
}

}  // namespace heightstack::test
