// Work on rasters that lie on disk, beside the same in memory, or a plain reference.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "app/raster/fill_voids.hpp"
#include "app/raster/median.hpp"
#include "app/raster/rim_distance.hpp"
#include "tests/support/reference.hpp"

namespace heightstack::test {
namespace {

SpillableRaster spillableOf(std::vector<float> values, int width, bool onDisk) {
  const Rect all{0, 0, width, static_cast<int>(values.size()) / width};
  SpillableRaster spillable(all, SampleType::f32, onDisk ? std::make_shared<SpillPool>(values.size() / 4) : nullptr);
  spillable.write(all, {rowOver(values).data, all.size(), SampleType::f32, width * sizeof(float)});
  EXPECT_EQ(spillable.isOnDisk(), onDisk);
  return spillable;
}

std::vector<float> valuesOf(const SpillableRaster& spillable) {
  const Piece piece = spillable.read(spillable.cells());
  return {piece.rows.row<float>(0), piece.rows.row<float>(piece.rows.size.height)};
}

TEST(SpillTest, FillingAndRimsHaveTheSameBitsOnDisk) {
  const int width = 53;
  std::vector<float> ground;
  for (int y = 0; y < 5001; ++y) {
    for (int x = 0; x < width; ++x)
      ground.push_back(std::sin(0.004 * y) + 0.02 * x > 0.9 || (y > 3000 && y < 4500) ? voidHeight : x * y % 101);
  }
  for (const auto& work : {+fillVoids, +[](const SpillableRaster& spillable) { measureFromRim(spillable, 1.5); }}) {
    const SpillableRaster inMemory = spillableOf(ground, width, false);
    const SpillableRaster onDisk = spillableOf(ground, width, true);
    work(inMemory);
    work(onDisk);
    EXPECT_EQ(onDisk.read(onDisk.cells()).range().voids, 0);
    EXPECT_TRUE(sameHeights(valuesOf(onDisk), valuesOf(inMemory)));
  }
}

TEST(SpillTest, TheMedianIsThatOfTheSortedValues) {
  std::mt19937 random(1);
  for (const int count : {1, 2, 3, 4, 1000, 1001}) {
    for (const float spread : {1e-3f, 1e4f}) {
      std::vector<float> sorted(count);
      std::ranges::generate(sorted, [&] { return std::normal_distribution(-0.5f, spread)(random); });
      std::vector<float> values = sorted;
      values.insert(values.end(), {voidHeight, HeightRange::infinity});
      std::ranges::sort(sorted);
      EXPECT_EQ(medianOf(spillableOf(values, 1, count > 2)), (1.0 * sorted[(count - 1) / 2] + sorted[count / 2]) / 2);
    }
  }
  EXPECT_EQ(medianOf(spillableOf({voidHeight}, 1, false)), std::nullopt);
}

}  // namespace
}  // namespace heightstack::test
