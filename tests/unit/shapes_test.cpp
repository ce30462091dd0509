// Roads, rivers, ridges, pads, outlines and stamps on seeded terrains, judged by the heights alone.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>
#include <numeric>

#include "app/shapes/figures.hpp"
#include "app/shapes/regression.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/terrains.hpp"

namespace heightstack::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// Heights on a square of 400 m, a metre apart.
struct Surface {
  static constexpr int side = 401;
  std::vector<float> heights;

  double at(Point point) const {
    const double row = side - 1 - point.y;
    const float* first = &heights[static_cast<std::size_t>(row) * side + static_cast<std::size_t>(point.x)];
    const double east = point.x - std::floor(point.x);
    return std::lerp(std::lerp(first[0], first[1], east), std::lerp(first[side], first[side + 1], east),
                     row - std::floor(row));
  }

  /// Returns the greatest difference between neighbours.
  double steepest() const {
    float most = 0;
    for (std::size_t i = side; i < heights.size(); ++i)
      most = std::max(
          {most, std::abs(heights[i] - heights[i - side]), i % side > 0 ? std::abs(heights[i] - heights[i - 1]) : 0});
    return most;
  }
};

struct PathStep {
  Point at;
  Point left;  ///< The unit vector across the path.
};

/// Returns points a metre apart along the curve through some points.
std::vector<PathStep> stepsAlong(const ShapePoints& points) {
  const ShapePoints curve = curveThrough(points, 1e-3);
  std::vector<PathStep> steps;
  double next = 0;
  for (std::size_t i = 1; i < curve.size(); ++i) {
    const double length = (curve[i].at - curve[i - 1].at).length();
    const Point way = (curve[i].at - curve[i - 1].at) * (1 / length);
    while (next < length) steps.push_back({curve[i - 1].at + way * next++, {-way.y, way.x}});
    next -= length;
  }
  return steps;
}

class ShapesTest : public StackTest {
 protected:
  static std::string hills(int seed) {
    return fmt::format("noise = {{ wavelength = 300, octaves = 4, seed = {} }}\nrange = [0, 70]\n", seed);
  }
  static std::string shape(const std::string& keys) { return "[[layer]]\nshape = { " + keys + " }\n"; }
  static std::string text(const std::string& layers) { return "size = [401, 401]\nextent = 400\n[[layer]]\n" + layers; }

  Surface surface(const std::string& layers) const { return {build(text(layers))}; }
  std::vector<PathStep> stepsOf(const std::string& layer) const {
    return stepsAlong(stackFrom(text(hills(0) + layer)).layers[1].shape()->points);
  }
  std::vector<std::string> notesOn(const std::string& layers) const {
    ResidentTerrain terrain = terrainOf(stackFrom(text(layers)), Purpose::picture);
    heightsOf(terrain);
    return terrain.notes();
  }
  std::string formula(const std::function<double(Point)>& heightAt) const {
    writeHeights(scratch / "ground.r32", {401, 401}, [&](int x, int y) { return heightAt({1.0 * x, 400.0 - y}); });
    return "file = 'ground.r32'\n";
  }

  static void expectRoad(const Surface& built, const std::vector<PathStep>& steps, double grade, double fall) {
    for (std::size_t i = 4; i < steps.size(); ++i) {
      const auto [at, left] = steps[i];
      ASSERT_LE(std::abs(built.at(at) - built.at(steps[i - 4].at)) / 4, grade + 0.002) << i;
      ASSERT_NEAR(built.at(at + left * 2.5), built.at(at - left * 2.5), fall) << i;
    }
  }
};

TEST_P(ShapesTest, ARoadKeepsItsGradeIsLevelAcrossAndLeavesFarGroundAlone) {
  const std::string road = shape("type = 'road', max_grade = 6, points = [[20, 30], [150, 90], [250, 40], [380, 120]]");
  for (int seed = 1; seed <= 5; ++seed) {
    SCOPED_TRACE(seed);
    const Surface ground = surface(hills(seed));
    const Surface built = surface(hills(seed) + road);
    expectRoad(built, stepsOf(road), 0.06, 0.03);
    EXPECT_TRUE(sameHeights(std::span(built.heights).first(60'000), std::span(ground.heights).first(60'000)));
  }
}

TEST_P(ShapesTest, ARoadLiesOnGentleGroundAndCutsAsMuchAsItFillsOnSteep) {
  const std::string road = shape("type = 'road', points = [[20, 200], [380, 200]]");
  const Surface gentle = surface(formula([](Point p) { return 0.05 * p.x; }) + road);
  for (const auto& [at, left] : stepsOf(road)) ASSERT_NEAR(gentle.at(at), 0.05 * at.x, 0.01);
  const Surface cliff = surface(formula([](Point p) { return p.x > 200 ? 20 : 0; }) + road);
  EXPECT_NEAR(cliff.at({200.5, 200}), 10, 0.5);
  EXPECT_NEAR(cliff.at({60, 200}), 0, 0.02);
  EXPECT_NEAR(cliff.at({340, 200}), 20, 0.02);
}

TEST_P(ShapesTest, BanksTakeTheirSlope) {
  for (const int degrees : {20, 45}) {
    const Surface built = surface(
        "constant = 0\n" +
        shape(fmt::format("type = 'road', max_grade = 0, side_slope = {}, points = [[50, 200, 12], [350, 200, 12]]",
                          degrees)));
    const double slope = std::tan(degrees * std::numbers::pi / 180);
    for (int aside = 0; aside < 60; ++aside)
      ASSERT_NEAR(built.at({200, 200.0 + aside}), std::clamp(12 - slope * (aside - 4), 0.0, 12.0), 1e-3);
  }
}

TEST_P(ShapesTest, ARoadPassesItsPinsAndSaysWhereItIsTooSteep) {
  const std::string pinned = shape("type = 'road', points = [[20, 200, 30], [200, 220], [380, 200, 55]]");
  const Surface built = surface(hills(2) + pinned);
  EXPECT_NEAR(built.at({20, 200}), 30, 0.03);
  EXPECT_NEAR(built.at({380, 200}), 55, 0.03);
  expectRoad(built, stepsOf(pinned), 0.1, 0.03);
  EXPECT_THAT(notesOn(hills(2) + pinned), IsEmpty());
  EXPECT_THAT(notesOn(hills(2) + shape("type = 'road', points = [[20, 200, 30], [220, 200, 35], [320, 200, 60]]")),
              ElementsAre(AllOf(HasSubstr("from [220, 200] to [320, 200]"), HasSubstr("25.0%"))));
}

TEST_P(ShapesTest, HairpinsCrossingsAndJunctionsLeaveNoStep) {
  const std::string winding = shape("type = 'road', points = [[40, 60], [330, 90], [60, 130], [330, 170], [60, 210]]");
  const std::string looping =
      shape("type = 'road', points = [[30, 300], [250, 310], [300, 360], [200, 380], [180, 250]]");
  const std::string crossing = shape("type = 'road', points = [[20, 20], [380, 330]]");
  const std::string joining = shape("type = 'road', smooth = false, points = [[380, 30], [380, 120], [200, 175]]");
  for (int seed = 1; seed <= 3; ++seed) {
    SCOPED_TRACE(seed);
    const std::string ground =
        formula([&](Point p) { return 0.08 * p.y + 2 * std::sin(0.03 * p.x + seed) * std::cos(0.02 * p.y * seed); });
    for (const std::string& alone : {winding, looping}) {
      const Surface built = surface(ground + alone);
      expectRoad(built, stepsOf(alone), 0.1, 0.25);
      EXPECT_LT(built.steepest(), 0.75);
    }
    const Surface all = surface(fmt::format("{}{}{}{}", ground, winding, crossing, joining));
    EXPECT_LT(all.steepest(), 0.75);
    // A road that is level across cannot quite match one that climbs through it.
    const Surface first = surface(ground + winding);
    for (const auto& [at, left] : stepsOf(winding)) ASSERT_NEAR(all.at(at), first.at(at), 0.6);
  }
}

TEST_P(ShapesTest, ARiverNeverRisesLiesDeepEnoughAndOnlyCuts) {
  const std::string river =
      shape("type = 'river', width = 10, depth = 3, points = [[30, 370], [140, 250], [120, 140], [370, 30]]");
  const std::vector<PathStep> steps = stepsOf(river);
  for (int seed = 1; seed <= 5; ++seed) {
    SCOPED_TRACE(seed);
    const Surface ground = surface(hills(seed));
    const Surface built = surface(hills(seed) + river);
    for (std::size_t i = 1; i < steps.size(); ++i) {
      ASSERT_LE(built.at(steps[i].at), built.at(steps[i - 1].at) + 0.01) << i;
      ASSERT_LE(built.at(steps[i].at), ground.at(steps[i].at) - 3) << i;
    }
    EXPECT_TRUE(std::ranges::equal(built.heights, ground.heights, std::less_equal()));
  }
}

TEST_P(ShapesTest, ASteepRiverFallsEvenlyAndOneThatWouldClimbSaysSo) {
  const std::string river = shape("type = 'river', points = [[20, 200], [380, 200]]");
  const Surface built = surface(formula([](Point p) { return 400 - 0.7 * p.x; }) + river);
  for (int x = 60; x < 340; ++x) ASSERT_NEAR(built.at({1.0 * x, 200}) - built.at({x + 1.0, 200}), 0.7, 0.1) << x;
  EXPECT_THAT(notesOn(formula([](Point p) { return 0.1 * p.x; }) + river), ElementsAre(HasSubstr("its source")));
}

TEST_P(ShapesTest, ARidgeFollowsTheGroundAboveOrBelowIt) {
  const std::string ground = formula([](Point p) { return 0.2 * p.x; });
  for (const int height : {7, -4}) {
    const Surface built =
        surface(ground + shape(fmt::format("type = 'ridge', height = {}, points = [[50, 200], [350, 200]]", height)));
    for (int x = 55; x < 345; ++x) ASSERT_NEAR(built.at({1.0 * x, 202}), 0.2 * x + height, 0.01);
  }
}

TEST_P(ShapesTest, APadIsLevelAndBalancesCutAndFill) {
  const std::string corners = "type = 'pad', points = [[150, 150], [260, 160], [250, 240], [140, 250]]";
  for (int seed = 1; seed <= 5; ++seed) {
    const Surface ground = surface(hills(seed));
    const Surface built = surface(hills(seed) + shape(corners));
    for (const Point point : {Point{155, 155}, {250, 165}, {245, 235}})
      EXPECT_EQ(built.at(point), built.at({200, 200}));
    double net = 0;
    double moved = 0;
    for (std::size_t i = 0; i < built.heights.size(); ++i) {
      net += built.heights[i] - ground.heights[i];
      moved += std::abs(built.heights[i] - ground.heights[i]);
    }
    EXPECT_LT(std::abs(net), 0.01 * moved) << seed;
  }
  EXPECT_EQ(surface(hills(1) + shape(corners + ", height = 41.5")).at({200, 200}), 41.5);
}

TEST_P(ShapesTest, AShapeFollowsTheGroundBeneathAndKeepsItsVoids) {
  const std::string road = shape("type = 'road', points = [[20, 200], [380, 200]]");
  const std::string ground = formula([](Point p) { return std::abs(p.x - 200) < 20 ? voidHeight : 0.05 * p.x; });
  Stack stack = stackFrom(text(ground + road));
  ResidentTerrain terrain = terrainOf(stack, Purpose::editing);
  EXPECT_TRUE(std::isnan(Surface{heightsOf(terrain)}.at({200, 200})));
  stack.layers[0].offset = 100;
  terrain.update(stack);
  EXPECT_NEAR(Surface{heightsOf(terrain)}.at({300, 200}), 115, 0.01);
}

TEST_P(ShapesTest, AnOutlineFadesInwardFromItsEdge) {
  const std::string layer =
      "constant = 0\n[[layer]]\nconstant = 10\nmask = { points = [[99.5, 99.5], [300.5, 99.5], [300.5, 300.5], "
      "[99.5, 300.5]]";
  const std::vector<float> sharp = surface(layer + " }").heights;
  EXPECT_EQ(std::ranges::count(sharp, 10), 201 * 201);
  EXPECT_EQ(std::ranges::count(sharp, 0), 401 * 401 - 201 * 201);
  const Surface faded = surface(layer + ", feather = 41 }");
  EXPECT_EQ(faded.at({99, 200}), 0);
  EXPECT_NEAR(faded.at({120, 200}), 5, 1e-3);
  EXPECT_EQ(faded.at({141, 200}), 10);
}

TEST_P(ShapesTest, AStampIsRoundOrRoughWithinItsEllipse) {
  const std::string stamp =
      "constant = 0\n[[layer]]\nconstant = 1\nplace = { x = 200, y = 200, width = 300, length = 200, shape = 'ellipse'";
  const auto areaOf = [](const Surface& built) { return std::reduce(built.heights.begin(), built.heights.end(), 0.0); };
  const Surface round = surface(stamp + " }");
  EXPECT_NEAR(areaOf(round) / (std::numbers::pi * 150 * 100), 1, 0.01);
  const Surface rough = surface(stamp + ", roughness = 0.5 }");
  EXPECT_TRUE(std::ranges::equal(rough.heights, round.heights, std::less_equal()));
  EXPECT_THAT(areaOf(rough) / areaOf(round), AllOf(testing::Gt(0.3), testing::Lt(0.95)));
  EXPECT_NE(surface(stamp + ", roughness = 0.5, seed = 1 }").heights, rough.heights);
}

TEST_P(ShapesTest, ScatterStrewsItsCountWhereTheMaskAllows) {
  const std::string layers = formula([](Point p) { return p.x > 200 ? 100 : 0; }) +
                             "[[layer]]\nconstant = 1\nmask = { height = [50, 150] }\n"
                             "scatter = { count = 40, width = [10, 10], seed = ";
  const Surface built = surface(layers + "1 }");
  double added = 0;
  for (int i = 0; i < 401 * 401; ++i) {
    const float height = built.heights[i] - (i % 401 > 200 ? 100.0f : 0.0f);
    ASSERT_TRUE(i % 401 > 190 || height == 0) << i;
    added += height;
  }
  EXPECT_NEAR(added / (40 * 10 * 10), 1, 0.1);
  EXPECT_NE(surface(layers + "2 }").heights, built.heights);
}

TEST(LimitedFitTest, NoNudgeWithinTheLimitsComesNearer) {
  std::vector<double> targets(60);
  std::vector<double> weights(60);
  for (int i = 0; i < 60; ++i) {
    targets[i] = 9 * std::sin(0.3 * i) + i * i % 7;
    weights[i] = 1 + i % 3;
  }
  const std::vector<double> fit = limitedFit(targets, weights, std::vector(60, 0.5));
  for (int first = 0; first < 60; ++first) {
    ASSERT_TRUE(first == 0 || std::abs(fit[first] - fit[first - 1]) <= 0.5 + 1e-9);
    double pull = 0;
    for (int last = first; last < 60; ++last) {
      pull += weights[last] * (targets[last] - fit[last]);
      const auto blocks = [&](int inside, int outside) {
        return outside >= 0 && outside < 60 && std::copysign(1, pull) * (fit[inside] - fit[outside]) > 0.5 - 1e-9;
      };
      ASSERT_TRUE(std::abs(pull) < 1e-6 || blocks(first, first - 1) || blocks(last, last + 1)) << first << " " << last;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(On, ShapesTest, testing::ValuesIn(everyDevice()), processorName);

}  // namespace
}  // namespace heightstack::test
