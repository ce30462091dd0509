// Routing beside slow references, on the ground that is hardest for it.
#include "app/operators/water/water.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "tests/support/compute.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/whole_ground.hpp"

namespace heightstack::test {
namespace {

class WaterTest : public ComputeTest {
 protected:
  struct Case {
    WholeGround ground;
    std::vector<float> heights;
    Size size;
    std::optional<double> sea;
  };

  /// Cells are 2 m by 3 m.
  static void forEachCase(const std::function<void(const Case&)>& check) {
    for (const Size size : {Size{1, 1}, {1, 40}, {50, 2}, {3, 3}, {67, 130}, {150, 121}}) {
      for (const auto& [name, heightAt] : hardGrounds(size)) {
        SCOPED_TRACE(testing::Message() << name << ", " << size.width << " x " << size.height);
        const WholeGround ground = groundOf({size, 2, 3}, heightAt);
        check({ground, valuesOf(ground.heights), size, size.width == 67 ? std::optional(3.0) : std::nullopt});
      }
    }
  }

  /// Returns the flow by steepest descent, on ground that has no pit and no level cell.
  static std::vector<float> flowByDescent(const std::vector<float>& heights, Size size) {
    std::vector<int> order(heights.size());
    std::ranges::iota(order, 0);
    std::ranges::sort(order, std::greater(), [&](int cell) { return heights[cell]; });
    std::vector<float> flow(heights.size(), 6);
    for (const int cell : order) {
      if (isOutlet(heights, size, cell)) continue;
      std::pair<double, int> steepest{0, 0};
      for (const int n : {0, 1, 2, 3, 5, 6, 7, 8}) {
        const auto [south, east] = std::div(n, 3);
        const int other = cell + (south - 1) * size.width + east - 1;
        steepest =
            std::max(steepest, {(heights[cell] - heights[other]) / std::hypot(2 * (east - 1), 3 * (south - 1)), other});
      }
      flow[steepest.second] += flow[cell];
    }
    return flow;
  }
};

TEST_P(WaterTest, FillingEqualsAPriorityFlood) {
  forEachCase([&](const Case& each) {
    const std::vector<float> flooded = priorityFlood(each.heights, each.size, each.sea);
    EXPECT_TRUE(sameHeights(valuesOf(drainPits(each.ground, 0, each.sea, ample())), flooded));
    std::vector<float> depths(flooded.size());
    std::ranges::transform(flooded, each.heights, depths.begin(), std::minus());
    EXPECT_TRUE(sameHeights(valuesOf(findPitDepths(each.ground, each.sea, ample())), depths));
  });
}

TEST_P(WaterTest, AllWaterReachesAnOutletAndEachBasinIsWhatReachesOne) {
  forEachCase([&](const Case& each) {
    const std::vector<float> flow = valuesOf(findFlow(each.ground, each.sea, ample()));
    const std::vector<float> basins = valuesOf(findBasins(each.ground, each.sea, ample()));
    double area = 0;
    double drained = 0;
    std::map<float, double, std::greater<>> basinAreas;
    std::vector<double> reaching;
    for (int cell = 0; cell < std::ssize(flow); ++cell) {
      ASSERT_EQ(std::isnan(flow[cell] + basins[cell]), std::isnan(each.heights[cell]));
      if (std::isnan(flow[cell])) continue;
      const bool isSea = each.sea && each.heights[cell] <= *each.sea;
      ASSERT_EQ(basins[cell] == 0, isSea);
      area += 6;
      if (!isSea) basinAreas[basins[cell]] += 6;
      if (!isOutlet(each.heights, each.size, cell, each.sea)) continue;
      drained += flow[cell];
      if (flow[cell] > 6 || !isSea) reaching.push_back(flow[cell] - (isSea ? 6 : 0));
    }
    EXPECT_EQ(drained, area);
    // From the highest number down, basins grow.
    std::ranges::sort(reaching);
    EXPECT_TRUE(std::ranges::equal(basinAreas, reaching, {}, [](const auto& basin) { return basin.second; }));
  });
}

TEST_P(WaterTest, FlowFollowsTheSteepestDescent) {
  const Size size{140, 99};
  const WholeGround ground = groundOf({size, 2, 3}, [](int x, int y) {
    return 1.013 * y + 0.83 * std::sin(0.4 * x + 0.031 * y) + 0.37 * std::sin(0.93 * x - 0.17 * y) + 0.0113 * x;
  });
  EXPECT_TRUE(sameHeights(valuesOf(findFlow(ground, {}, ample())), flowByDescent(valuesOf(ground.heights), size)));
}

TEST_P(WaterTest, ALakeOverflowsAtItsLowestPass) {
  // A bowl fills the grid, and its rim has two notches.
  const WholeGround ground = groundOf({{41, 41}}, [](int x, int y) -> double {
    if (x == 40 && y == 7) return 50;
    if (x == 0 && y == 30) return 50.5;
    return std::max(std::abs(x - 20), std::abs(y - 20)) == 20 ? 60 : std::hypot(x - 20, y - 20);
  });
  EXPECT_EQ(valuesOf(findFlow(ground, {}, ample()))[7 * 41 + 40], 39 * 39 + 1);
}

TEST_P(WaterTest, AreasAreThoseOfEachRow) {
  WholeGround ground = groundOf({{9, 300}}, [](int /*x*/, int y) { return -y; });
  double column = 0;
  for (int y = 0; y < 300; ++y) ground.rowCells.push_back({900 * std::cos(0.005 * y), 1000});
  for (int y = 1; y < 300; ++y) column += 900 * std::cos(0.005 * y) * 1000;
  EXPECT_NEAR(valuesOf(findFlow(ground, {}, ample()))[299 * 9 + 4], column, 1e-6 * column);
}

TEST_P(WaterTest, BreachingLeavesNoPitAndCutsNoDeeperThanAllowed) {
  forEachCase([&](const Case& each) {
    const std::vector<float> flooded = priorityFlood(each.heights, each.size, each.sea);
    for (const double deepest : {7.0, 1e9}) {
      const std::vector<float> breached = valuesOf(drainPits(each.ground, deepest, each.sea, ample()));
      EXPECT_TRUE(sameHeights(priorityFlood(breached, each.size, each.sea), breached));
      for (std::size_t i = 0; i < breached.size(); ++i) {
        ASSERT_FALSE(breached[i] < each.heights[i] - deepest - 1e-3);
        ASSERT_FALSE(breached[i] > std::max<double>(each.heights[i], flooded[i] - deepest + 1e-3));
      }
    }
  });
}

TEST_P(WaterTest, BreachingCutsOneChannelThroughADam) {
  // A valley falls to the east by 1 m a cell, and a dam of 10 m crosses it.
  const auto valley = [](int x, int y) { return 100 - x + 5 * std::abs(y - 10) + (x >= 20 && x < 23 ? 10 : 0); };
  const WholeGround ground = groundOf({{40, 21}}, valley);
  const auto cut = [&](int x, int y) { return y == 10 && x >= 20 && x < 23 ? valley(19, 10) : valley(x, y); };
  EXPECT_TRUE(sameHeights(valuesOf(drainPits(ground, 1e9, {}, ample())), valuesOf(groundOf(ground.grid, cut).heights)));
}

TEST_P(WaterTest, TheSmallestTilesOnDiskGiveTheSameBits) {
  forEachCase([&](const Case& each) {
    for (const double deepest : {0.0, 7.0}) {
      EXPECT_TRUE(sameHeights(valuesOf(drainPits(each.ground, deepest, each.sea, tight())),
                              valuesOf(drainPits(each.ground, deepest, each.sea, ample()))));
    }
    for (const auto find : {findFlow, findBasins})
      EXPECT_TRUE(
          sameHeights(valuesOf(find(each.ground, each.sea, tight())), valuesOf(find(each.ground, each.sea, ample()))));
  });
}

TEST_P(WaterTest, LevelGroundThatIsLongerThanTheRanksRepeatDrains) {
  const Size size{70'000, 5};
  const WholeGround ground = groundOf({size}, [](int x, int y) { return y % 4 == 0 || x == 0 ? 9 : 1; });
  EXPECT_EQ(valuesOf(drainPits(ground, 0, {}, ample())), valuesOf(ground.heights));
  const std::vector<float> flow = valuesOf(findFlow(ground, {}, ample()));
  EXPECT_EQ(flow[2 * 70'000 - 1] + flow[3 * 70'000 - 1] + flow[4 * 70'000 - 1], 3 * (70'000 - 1));
}

INSTANTIATE_TEST_SUITE_P(On, WaterTest, testing::ValuesIn(everyProcessor()), processorName);

}  // namespace
}  // namespace heightstack::test
