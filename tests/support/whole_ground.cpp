#include "tests/support/whole_ground.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <queue>
#include <utility>

namespace heightstack::test {
namespace {

/// Returns a number from 0 to 1 that looks random.
double whiteAt(int x, int y) {
  std::uint64_t bits = (static_cast<std::uint64_t>(x) << 32U | static_cast<std::uint32_t>(y)) * 0x9e3779b97f4a7c15U;
  bits = (bits ^ bits >> 29U) * 0xbf58476d1ce4e5b9U;
  return std::ldexp(static_cast<double>((bits ^ bits >> 32U) & 0xffffffU), -24);
}

double swellAt(int x, int y) {
  return 20 * std::sin(0.11 * x) * std::cos(0.07 * y) + 10 * std::sin(0.031 * x + 0.05 * y);
}

/// Returns one winding trench, whose floor rises by `rise` with each turn outward.
Formula spiralOn(Size size, double rise) {
  return [=](int x, int y) {
    const double east = x - size.width / 2.0 + 0.3;
    const double south = y - size.height / 2.0 + 0.2;
    const double angle = std::atan2(south, east) / (2 * std::numbers::pi);
    const double turns = std::hypot(east, south) / 6 - angle;
    return rise * (std::floor(turns) + angle) + (std::abs(turns - std::floor(turns) - 0.5) > 0.25 ? 2000 : 0);
  };
}

template <class Visit>
void forEachNeighbour(Size size, int cell, const Visit& visit) {
  for (int n = 0; n < 9; ++n) {
    const int x = cell % size.width + n % 3 - 1;
    const int y = cell / size.width + n / 3 - 1;
    visit(Rect::of(size).holds({x, y, x + 1, y + 1}) ? y * size.width + x : -1);
  }
}

}  // namespace

WholeGround groundOf(const Grid& grid, const Formula& heightAt) {
  const SpillableRaster raster(Rect::of(grid.size), SampleType::f32, nullptr);
  const Field<float> field = raster.bufferFor(raster.cells()).floats();
  for (int y = 0; y < grid.size.height; ++y) {
    for (int x = 0; x < grid.size.width; ++x) *field.at(x, y) = static_cast<float>(heightAt(x, y));
  }
  return {raster, grid};
}

std::vector<float> valuesOf(const SpillableRaster& raster) {
  const Size size = raster.cells().size();
  std::vector<float> values(size.cells());
  raster.read(raster.cells(),
              {std::as_writable_bytes(std::span(values)).data(), size, SampleType::f32, size.width * sizeof(float)});
  return values;
}

std::vector<HardGround> hardGrounds(Size size) {
  return {{"white noise", [](int x, int y) { return 100 * whiteAt(x, y) - 20; }},
          {"level", [](int /*x*/, int /*y*/) { return 5; }},
          {"whole metres", [](int x, int y) { return std::floor(swellAt(x, y) / 4 + whiteAt(x, y)); }},
          {"rough hills", [](int x, int y) { return swellAt(x, y) + 2 * whiteAt(x, y); }},
          {"many voids",
           [](int x, int y) { return whiteAt(y, x) < 0.01 ? voidHeight : swellAt(x, y) + 10 * whiteAt(x, y); }},
          {"a spiral that drains out", spiralOn(size, -1)},
          {"a spiral that drains in", spiralOn(size, 1)}};
}

bool isOutlet(const std::vector<float>& heights, Size size, int cell, std::optional<double> seaLevel) {
  bool leaves = seaLevel && heights[cell] <= *seaLevel;
  forEachNeighbour(size, cell, [&](int other) { leaves = leaves || other < 0 || std::isnan(heights[other]); });
  return leaves && !std::isnan(heights[cell]);
}

std::vector<float> priorityFlood(std::vector<float> heights, Size size, std::optional<double> seaLevel) {
  std::priority_queue<std::pair<float, int>, std::vector<std::pair<float, int>>, std::greater<>> shore;
  std::vector<bool> isReached(heights.size());
  for (int cell = 0; cell < std::ssize(heights); ++cell) {
    if (isOutlet(heights, size, cell, seaLevel)) shore.emplace(heights[cell], cell);
    isReached[cell] = std::isnan(heights[cell]) || isOutlet(heights, size, cell, seaLevel);
  }
  while (!shore.empty()) {
    const std::pair lowest = shore.top();
    shore.pop();
    forEachNeighbour(size, lowest.second, [&](int other) {
      if (other < 0 || isReached[other]) return;
      isReached[other] = true;
      heights[other] = std::max(heights[other], lowest.first);
      shore.emplace(heights[other], other);
    });
  }
  return heights;
}

}  // namespace heightstack::test
