// What erosion and talus promise, on any back end and in any memory.
#include "app/operators/erosion/erosion.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "app/operators/operators.hpp"
#include "tests/support/compute.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/whole_ground.hpp"

namespace heightstack::test {
namespace {

using testing::AllOf;
using testing::Each;
using testing::Ge;
using testing::Le;

class ErosionTest : public ComputeTest {
 protected:
  /// Returns an island of 4 km by 3 km, with closed hollows, on so many steps along its long side.
  static WholeGround island(int steps) {
    const double cell = 4000.0 / steps;
    return groundOf({{steps + 1, steps / 4 * 3 + 1}, cell, cell}, [=](int column, int row) {
      const double x = column * cell;
      const double y = row * cell;
      const double dome = 1 - std::pow(x / 2000 - 1, 2) - std::pow(y / 1500 - 1, 2);
      return dome * (400 + 150 * std::sin(x / 210 + y / 530) * std::cos(y / 170)) - 30;
    });
  }

  static WholeGround withVoids(const WholeGround& ground) {
    const std::vector<float> heights = valuesOf(ground.heights);
    return groundOf(ground.grid, [&](int x, int y) {
      const bool isVoid = std::hypot(x - 50, y - 40) < 8 || (x * 31 + y * 17) % 499 == 0;
      return isVoid ? voidHeight : heights[y * ground.grid.size.width + x];
    });
  }

  std::vector<float> changeBy(const Erode& erosion, const WholeGround& ground) {
    std::vector<float> change = valuesOf(erosion.transform(ground, ample()).heights);
    std::ranges::transform(change, valuesOf(ground.heights), change.begin(), std::minus());
    return change;
  }

  static double meanOf(const std::vector<float>& values) {
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
  }

  static double correlationOf(const std::vector<float>& a, const std::vector<float>& b) {
    const auto covariance = [](const std::vector<float>& x, const std::vector<float>& y) {
      return std::inner_product(x.begin(), x.end(), y.begin(), 0.0) / static_cast<double>(x.size()) -
             meanOf(x) * meanOf(y);
    };
    return covariance(a, b) / std::sqrt(covariance(a, a) * covariance(b, b));
  }

  /// Returns the slope from each cell to the one east of it.
  static std::vector<float> eastwardSlopes(const std::vector<float>& heights, const Grid& grid) {
    std::vector<float> slopes;
    for (std::size_t i = 1; i < heights.size(); ++i) {
      if (i % grid.size.width > 0)
        slopes.push_back(static_cast<float>(std::abs(heights[i] - heights[i - 1]) / grid.cellWidth));
    }
    return slopes;
  }
};

class ErosionBitsTest : public ErosionTest {};

TEST_P(ErosionBitsTest, EveryProcessorAndTheSmallestTilesGiveTheBitsOfTheCpu) {
  WholeGround ground = withVoids(island(200));
  ground.grid.cellHeight *= 1.4;
  for (const AnyFilter& filter : {AnyFilter(Erode{.hardness = 0.5, .seaLevel = 0}), AnyFilter(Talus{20})}) {
    TearDown();
    MapPool pool(cpuBackend());
    const auto expected = std::get<WholeMaps>(runOnWholeGrid(filter, ground, {&pool, &progress}));
    SetUp();
    for (const ComputeContext& context : {ample(), tight()}) {
      const auto actual = std::get<WholeMaps>(runOnWholeGrid(filter, ground, context));
      EXPECT_TRUE(sameHeights(valuesOf(actual.heights), valuesOf(expected.heights)));
      if (!expected.refill.cells().empty()) {
        EXPECT_TRUE(sameHeights(valuesOf(actual.refill), valuesOf(expected.refill)));
      }
    }
  }
}

TEST_P(ErosionTest, TheLandDrainsAndKeepsItsCoastItsVoidsAndItsSeaFloor) {
  const WholeGround ground = withVoids(island(256));
  const std::vector<float> before = valuesOf(ground.heights);
  const std::vector<float> after = valuesOf(Erode{.seaLevel = 0}.transform(ground, ample()).heights);
  EXPECT_FALSE(sameHeights(priorityFlood(before, ground.grid.size, 0), before, 10));
  EXPECT_TRUE(sameHeights(priorityFlood(after, ground.grid.size, 0), after));
  for (std::size_t i = 0; i < before.size(); ++i) {
    ASSERT_EQ(std::isnan(after[i]), std::isnan(before[i]));
    ASSERT_FALSE(before[i] > 0 ? after[i] <= 0 : std::islessgreater(after[i], before[i])) << i;
  }
}

TEST_P(ErosionTest, TheLargeFormsStayWhileValleysAreCutAndFilled) {
  const WholeGround ground = island(256);
  const WholeMaps eroded = Erode{}.transform(ground, ample());
  EXPECT_GT(correlationOf(valuesOf(eroded.heights), valuesOf(ground.heights)), 0.97);
  const auto [deepest, thickest] = std::ranges::minmax(changeBy({}, ground));
  EXPECT_LT(deepest, -30);
  EXPECT_GT(thickest, 5);
  EXPECT_GT(std::ranges::max(valuesOf(eroded.refill)), 1);
}

TEST_P(ErosionTest, AFinerGridHasTheSameValleysAndFinerGullies) {
  const std::vector<float> coarse = changeBy({.seaLevel = 0}, island(256));
  for (const int steps : {512, 768}) {
    const std::vector<float> fine = changeBy({.seaLevel = 0}, island(steps));
    std::vector<float> thinned;
    for (int y = 0; y <= steps / 4 * 3; y += steps / 256) {
      for (int x = 0; x <= steps; x += steps / 256) thinned.push_back(fine[y * (steps + 1) + x]);
    }
    EXPECT_GT(correlationOf(coarse, thinned), 0.95) << steps;
    EXPECT_GT(meanOf(eastwardSlopes(fine, island(steps).grid)), 1.1 * meanOf(eastwardSlopes(coarse, island(256).grid)));
  }
}

TEST_P(ErosionTest, EachSettingDoesWhatItsNameSays) {
  const WholeGround ground = island(128);
  const auto laidBy = [&](const Erode& erosion) {
    std::vector<float> change = changeBy(erosion, ground);
    for (float& metres : change) metres = std::max(metres, 0.0f);
    return meanOf(change);
  };
  const std::vector<float> usual = changeBy({}, ground);
  EXPECT_THAT(changeBy({.strength = 0}, ground), Each(0));
  EXPECT_THAT(changeBy({.strength = 0.001}, ground), Each(AllOf(Ge(-3), Le(3))));
  EXPECT_LT(meanOf(changeBy({.strength = 1}, ground)), meanOf(usual) - 3);
  EXPECT_GT(meanOf(changeBy({.size = 200}, ground)), meanOf(usual) + 3);
  EXPECT_GT(laidBy({.deposition = 1}), 2 * laidBy({.deposition = 0}));
  EXPECT_THAT(correlationOf(changeBy({.seed = 1}, ground), usual), AllOf(Ge(0.5), Le(0.97)));
}

TEST_P(ErosionTest, HardBedsStandOutOfAConeAsCliffs) {
  const WholeGround cone =
      groundOf({{385, 385}, 5, 5}, [](int x, int y) { return 600 - 2.5 * std::hypot(x - 192, y - 192); });
  // Gullies cross every contour alike, while beds make some contours steep and others gentle.
  const auto contrastBy = [&](const Erode& erosion) {
    const std::vector<float> heights = valuesOf(erosion.transform(cone, ample()).heights);
    std::vector<int> cellsAt(40);
    for (int y = 172; y < 212; ++y) {
      for (int x = 192; x < 385; ++x) {
        if (const float height = heights[y * 385 + x]; height >= 160 && height < 400)
          ++cellsAt[static_cast<int>((height - 160) / 6)];
      }
    }
    const auto [cliff, ledge] = std::ranges::minmax(cellsAt);
    return static_cast<double>(ledge) / cliff;
  };
  EXPECT_LT(contrastBy({}), 2.5);
  EXPECT_GT(contrastBy({.hardness = 1}), 4);
}

TEST_P(ErosionTest, OddGroundsStayWithinTheirOwnHeights) {
  for (const Size size : {Size{1, 1}, {2, 2}, {1, 90}, {3000, 3}, {90, 80}}) {
    for (const auto& [name, heightAt] : hardGrounds(size)) {
      const WholeGround ground = groundOf({size, 2, 3}, heightAt);
      const HeightRange before = ground.heights.read(Rect::of(size)).range();
      for (const AnyFilter& filter : {AnyFilter(Erode{.strength = 1, .deposition = 1}), AnyFilter(Talus{})}) {
        SCOPED_TRACE(testing::Message() << nameOf(filter) << " of " << name << ", " << size.width << " wide");
        const auto result = std::get<WholeMaps>(runOnWholeGrid(filter, ground, ample()));
        const HeightRange after = result.heights.read(Rect::of(size)).range();
        EXPECT_EQ(after.voids, before.voids);
        const float slack = 0.1f * (before.high - before.low) + 1e-4f;
        EXPECT_FALSE(after.low < before.low - slack || after.high > before.high + slack)
            << after.low << " " << after.high;
      }
    }
  }
}

TEST_P(ErosionTest, ACliffCollapsesIntoOneSlopeAtTheAngle) {
  const Grid grid{{600, 20}, 1, 2};
  const WholeGround cliff = groundOf(grid, [](int x, int /*y*/) { return x < 300 ? 0 : 200; });
  const double slope = std::tan(35 * std::numbers::pi / 180);
  const auto ramp = [&](int x, int /*y*/) { return std::clamp(100 + slope * (x - 299.5), 0.0, 200.0); };
  const std::vector<float> scree = valuesOf(collapseSlopes(cliff, 35, ample()));
  EXPECT_TRUE(sameHeights(scree, valuesOf(groundOf(grid, ramp).heights), 0.5));
  EXPECT_EQ(std::ranges::count(std::span(scree).first(140), 0), 140);
}

TEST_P(ErosionTest, ATowerCollapsesIntoARoundConeOfItsOwnVolume) {
  const Grid grid{{201, 201}};
  const WholeGround tower = groundOf(grid, [](int x, int y) { return std::hypot(x - 100, y - 100) < 10 ? 500 : 0; });
  const std::vector<float> scree = valuesOf(collapseSlopes(tower, 45, ample()));
  const double volume = meanOf(valuesOf(tower.heights)) * 201 * 201;
  EXPECT_NEAR(meanOf(scree) * 201 * 201, volume, 1e-5 * volume);
  const double height = std::cbrt(3 * volume / std::numbers::pi);
  const auto cone = [&](int x, int y) { return std::max(height - std::hypot(x - 100, y - 100), 0.0); };
  EXPECT_TRUE(sameHeights(scree, valuesOf(groundOf(grid, cone).heights), 0.04 * height));
}

TEST_P(ErosionTest, TalusLeavesGentleGroundAloneAndNothingMuchSteeperThanItsAngle) {
  const WholeGround ground = island(256);
  EXPECT_EQ(valuesOf(collapseSlopes(ground, 60, ample())), valuesOf(ground.heights));
  const std::vector<float> scree = valuesOf(collapseSlopes(ground, 20, ample()));
  EXPECT_GT(std::ranges::max(eastwardSlopes(valuesOf(ground.heights), ground.grid)), 0.6);
  EXPECT_LT(std::ranges::max(eastwardSlopes(scree, ground.grid)), std::tan(21 * std::numbers::pi / 180));
}

TEST_P(ErosionTest, ProgressEndsWholeAndWorkCanBeCancelled) {
  for (const AnyFilter& filter : {AnyFilter(Erode{}), AnyFilter(Talus{}), AnyFilter(Breach{})}) {
    for (ComputeContext context : {ample(), tight()}) {
      Progress own;
      context.progress = &own;
      runOnWholeGrid(filter, island(128), context);
      EXPECT_EQ(own.fraction(), 1);
      own.cancel();
      EXPECT_THROW(runOnWholeGrid(filter, island(128), context), Cancelled);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(On, ErosionBitsTest, testing::ValuesIn(everyProcessor()), processorName);
INSTANTIATE_TEST_SUITE_P(On, ErosionTest, testing::Values(Processor{Device::cpu}, Processor{Device::cuda}),
                         processorName);

}  // namespace
}  // namespace heightstack::test
