#include "app/raster/fill_voids.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

namespace heightstack::test {
namespace {

TEST(FillVoidsTest, ContinuesASlopeAcrossAHoleAndLeavesTheRestAlone) {
  const SpillableRaster spillable({0, 0, 301, 200}, SampleType::f32, nullptr);
  const Rows heights = spillable.read(spillable.cells()).rows;
  const auto plane = [](int x, int y) { return static_cast<float>(2 * x - y); };
  const auto inHole = [](int x, int y) { return std::hypot(x - 140, y - 90) < 60; };
  for (int y = 0; y < 200; ++y) {
    for (int x = 0; x < 301; ++x) heights.row<float>(y)[x] = inHole(x, y) ? voidHeight : plane(x, y);
  }
  fillVoids(spillable);
  // Within 2% of the 270 m by which the ground falls across the hole.
  for (int y = 0; y < 200; ++y) {
    for (int x = 0; x < 301; ++x)
      ASSERT_NEAR(heights.row<float>(y)[x], plane(x, y), inHole(x, y) ? 5 : 0) << x << "," << y;
  }
}

TEST(FillVoidsTest, SpreadsALoneHeightEverywhere) {
  const SpillableRaster spillable({0, 0, 1000, 3}, SampleType::f32, nullptr);
  const std::span heights(spillable.read(spillable.cells()).rows.row<float>(0), 3000);
  std::ranges::fill(heights, voidHeight);
  heights[1234] = 42;
  fillVoids(spillable);
  EXPECT_EQ(std::ranges::count(heights, 42), 3000);
}

}  // namespace
}  // namespace heightstack::test
