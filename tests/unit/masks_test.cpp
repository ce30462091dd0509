// Each part of a mask, and lists of them, beside their formulas.
#include <gmock/gmock.h>

#include <algorithm>
#include <numbers>

#include "tests/support/ground.hpp"

namespace heightstack::test {
namespace {

class MasksTest : public GroundTest {
 protected:
  /// Of a layer with this mask, over the ground and any layers between.
  std::vector<float> weightsOf(const std::string& mask, const std::string& between = "constant = 0") const {
    ResidentTerrain terrain =
        terrainOf(stackFrom(overGround(between + "\n[[layer]]\nconstant = 1\nmask = " + mask)), Purpose::picture);
    const Piece weights = Piece::fresh(Rect::of(size), SampleType::f32);
    terrain.composite().buildWeights(weights, terrain.usedLayers().size() - 1);
    std::vector<float> values(weights.own.samples<float>().begin(), weights.own.samples<float>().end());
    const std::vector<float> beneath = terrain.composite().heightsIn(Rect::of(size), terrain.usedLayers().size() - 1);
    EXPECT_TRUE(sameHeights(heightsOf(terrain),
                            mapOf([&](int x, int y) { return at(beneath, x, y) + at(values, x, y); }), 2e-4));
    return values;
  }

  static double within(double value, double low, double high, double falloff) {
    const double t = std::clamp(1 - std::max(low - value, value - high) / (falloff * (high - low)), 0.0, 1.0);
    return std::isnan(value) ? 0 : t * t * (3 - 2 * t);
  }
};

TEST_P(MasksTest, AspectIsTheWayDownhillAndMayPassNorth) {
  const auto degreesFrom = [&](int x, int y, double middle) {
    const float6 vertex = referenceVertex({size, 2, 3}, ground, x, y);
    const double bearing = std::atan2(vertex.normal.x, vertex.normal.y) * 180 / std::numbers::pi;
    return vertex.normal.x == 0 && vertex.normal.y == 0 ? voidHeight : std::remainder(bearing - middle, 360);
  };
  EXPECT_TRUE(sameHeights(weightsOf("{ aspect = [100, 160], falloff = 0.5 }"),
                          mapOf([&](int x, int y) { return within(degreesFrom(x, y, 130), -30, 30, 0.5); }), 1e-3));
  const std::vector<float> northern = weightsOf("{ aspect = [300, 20], falloff = 0.5 }");
  EXPECT_TRUE(
      sameHeights(northern, mapOf([&](int x, int y) { return within(degreesFrom(x, y, 340), -40, 40, 0.5); }), 1e-3));
  EXPECT_TRUE(sameHeights(weightsOf("{ aspect = [-60, 20], falloff = 0.5 }"), northern, 1e-4));
}

TEST_P(MasksTest, ConvexityIsTheHeightAboveTheBlurredGround) {
  const std::vector<float> mean = blurred(4);
  EXPECT_TRUE(sameHeights(weightsOf("{ convexity = [10, 50], radius = 4, falloff = 0.5 }"),
                          mapOf([&](int x, int y) { return within(at(ground, x, y) - at(mean, x, y), 10, 50, 0.5); }),
                          0.01));
}

TEST_P(MasksTest, OcclusionIsTheShareOfTheSkyThatIsHidden) {
  const auto isNear = [&](double share, int x, int y) {
    return at(weightsOf(
                  fmt::format("{{ occlusion = [{}, {}], radius = 60 }}", std::max(share - 0.02, 0.0), share + 0.02)),
              x, y) == 1;
  };
  // A plane of 45 degrees hides a quarter of the sky, and a cone around a point the sine of its slope.
  setGround([](int x, int /*y*/) { return 2 * x; });
  EXPECT_TRUE(isNear(0.25, 70, 45));
  EXPECT_FALSE(isNear(0.3, 70, 45));
  setGround([](int x, int y) { return 0.75 * std::hypot(2 * (x - 70), 3 * (y - 45)); });
  EXPECT_TRUE(isNear(0.6, 70, 45));
  setGround([](int x, int /*y*/) { return x > 110 ? 500 : 0; });
  EXPECT_TRUE(isNear(0, 70, 45)) << "the wall is beyond the radius";
  EXPECT_FALSE(isNear(0, 90, 45));
}

TEST_P(MasksTest, NoiseIsThatOfALayerFromZeroToOne) {
  const std::string noise = "noise = { type = 'ridged', wavelength = 90, seed = 4 }";
  EXPECT_TRUE(
      sameHeights(weightsOf("{ " + noise + " }"), build(overGround(noise + "\nrange = [0, 1]\nblend = 'replace'"))));
}

TEST_P(MasksTest, LayerIsTheWeightOfALayerBeneathOverItsOwnGround) {
  const std::string stamp =
      "name = 'stamp'\nconstant = 70\nopacity = 0.5\nfeather = 20\nplace = { x = 200, y = 120, width = 80 }\nmask = { "
      "height = [950, 2000], falloff = 0.02 }";
  const auto expected = [&](int x, int y) {
    const double depth = 40 - std::max(std::abs(2 * x - 200), std::abs(3 * (size.height - 1 - y) - 120));
    return 0.5 * within(depth, 20, 40, 1) * within(at(ground, x, y), 950, 2000, 0.02);
  };
  EXPECT_TRUE(sameHeights(weightsOf("{ layer = 'stamp' }", stamp), mapOf(expected), 1e-4));
  EXPECT_TRUE(sameHeights(weightsOf("{ layer = 'stamp', invert = true }", stamp),
                          mapOf([&](int x, int y) { return 1 - expected(x, y); }), 1e-4));
  EXPECT_THAT(weightsOf("{ layer = 'stamp' }", stamp + "\nvisible = false"), testing::Each(0));
}

TEST_P(MasksTest, ThePartsOfATableMultiplyAndAListTakesTheGreatest) {
  writePngFile(scratch / "m.png", Image::rough({40, 30}, 8, 1));
  const std::vector<std::string> parts{"file = 'm.png'",      "slope = [10, 40]", "aspect = [0, 200]",
                                       "convexity = [-3, 3]", "noise = {}",       "layer = 'ground'"};
  std::string table = "{ falloff = 0.3";
  std::string list = "[";
  std::vector<float> product(ground.size(), 1);
  std::vector<float> greatest(ground.size(), 0);
  for (const std::string& part : parts) {
    const std::vector<float> own = weightsOf("{ falloff = 0.3, " + part + " }");
    std::ranges::transform(product, own, product.begin(), std::multiplies());
    std::ranges::transform(greatest, own, greatest.begin(),
                           [](float most, float weight) { return std::max(most, 1 - weight); });
    table += ", " + part;
    list += "{ invert = true, falloff = 0.3, " + part + " }, ";
  }
  EXPECT_TRUE(sameHeights(weightsOf(table + " }"), product, 1e-6));
  EXPECT_TRUE(sameHeights(weightsOf(list + "]"), greatest, 1e-6));
  EXPECT_GT(std::ranges::max(product), 0.3);
}

TEST_P(MasksTest, AMaskClipsADifferenceAlikeInEveryScopeOfTheKernel) {
  writeHeights(scratch / "old.r32", size, [](int x, int y) { return x == 70 ? voidHeight : 800.0 + y; });
  writePngFile(scratch / "m.png", Image::of(size, 8, [](int x, int y) { return (x + y) % 256; }));
  const std::vector<float> expected =
      mapOf([&](int x, int y) { return x == 70 || x + y < 128 ? voidHeight : at(ground, x, y) - (800 + y); });
  const std::string layer = "file = 'old.r32'\nblend = 'difference'\nmask.file = 'm.png'\n";
  EXPECT_TRUE(sameHeights(build(overGround(layer)), expected));
  EXPECT_TRUE(sameHeights(build(overGround(layer + "mask.height = [0, 9000]")), expected));
}

INSTANTIATE_TEST_SUITE_P(On, MasksTest, testing::ValuesIn(everyProcessor()), processorName);

}  // namespace
}  // namespace heightstack::test
