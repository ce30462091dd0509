// Each setting of a layer, from a stack file, against its formula in the manual.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "app/stack/names.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/terrains.hpp"

namespace heightstack::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

using Formula = std::function<double(double east, double north)>;

double smoothStep(double share) {
  const double t = std::clamp(share, 0.0, 1.0);
  return t * t * (3 - 2 * t);
}

double hillsAt(double east, double north) { return 100 + 40 * std::sin(east / 37) * std::cos(north / 23); }

/// A grid of 300 x 101 with cells of 2 m, over hills.
class LayersTest : public StackTest {
 protected:
  static constexpr Size size{300, 101};

  void SetUp() override {
    StackTest::SetUp();
    writeGround("hills.r32", hillsAt);
  }

  void writeGround(const std::string& name, const Formula& formula) const {
    writeHeights(scratch / name, size, [&](int column, int row) { return formula(2 * column, 200 - 2 * row); });
  }

  static std::string overHills(const std::string& layer) {
    return "size = [300, 101]\nextent = 598\n[[layer]]\nfile = 'hills.r32'\n[[layer]]\n" + layer;
  }

  static std::vector<float> sampled(const Formula& formula) {
    std::vector<float> heights;
    for (int row = 0; row < size.height; ++row) {
      for (int column = 0; column < size.width; ++column)
        heights.push_back(static_cast<float>(formula(2 * column, 200 - 2 * row)));
    }
    return heights;
  }

  /// Of what the layer adds to the hills.
  testing::AssertionResult adds(const std::string& layer, const Formula& formula, double tolerance = 1e-3) const {
    return sameHeights(build(overHills(layer)),
                       sampled([&](double x, double y) { return hillsAt(x, y) + formula(x, y); }), tolerance);
  }
};

TEST_P(LayersTest, BlendsInEveryModeWithScaleOffsetAndOpacity) {
  writeGround("ramp.r32", [](double east, double /*north*/) { return east / 10; });
  using Blended = std::function<double(double, double)>;
  const auto rounding = [](double h, double v) { return std::pow(std::max(25 - std::abs(h - v), 0.0), 2) / 100; };
  const std::pair<const char*, Blended> modes[] = {
      {"add", std::plus()},
      {"subtract", std::minus()},
      {"difference", std::minus()},
      {"multiply", std::multiplies()},
      {"replace", [](double /*h*/, double v) { return v; }},
      {"min", [](double h, double v) { return std::min(h, v); }},
      {"max", [](double h, double v) { return std::max(h, v); }},
      {"smooth-min", [&](double h, double v) { return std::min(h, v) - rounding(h, v); }},
      {"smooth-max", [&](double h, double v) { return std::max(h, v) + rounding(h, v); }}};
  for (const auto& mode : modes) {
    const auto change = [&](double x, double y) {
      return 0.75 * (mode.second(hillsAt(x, y), x / 10 * 1.5 + 55) - hillsAt(x, y));
    };
    EXPECT_TRUE(
        adds(fmt::format("file = 'ramp.r32'\nblend = '{}'\nscale = 1.5\noffset = 55\nopacity = 0.75\nsmooth = 25",
                         mode.first),
             change, 1e-2))
        << mode.first;
  }
}

TEST_P(LayersTest, MasksByFileAndHeightWithFalloffAndInversion) {
  writePngFile(scratch / "mask.png", Image::of(size, 8, [](int column, int /*row*/) { return column % 256; }));
  const auto weight = [](double x, double y) {
    const double outside = std::max(90 - hillsAt(x, y), hillsAt(x, y) - 110);
    return std::fmod(x / 2, 256) / 255 * smoothStep(1 - outside / 5);
  };
  const std::string layer = "constant = 8\nmask = { file = 'mask.png', height = [90, 110], falloff = 0.25";
  EXPECT_TRUE(adds(layer + " }", [&](double x, double y) { return 8 * weight(x, y); }));
  EXPECT_TRUE(
      adds(layer + ", invert = true }\nopacity = 0.5", [&](double x, double y) { return 4 * (1 - weight(x, y)); }));
  EXPECT_TRUE(adds("constant = 8\nmask = { height = [100.01, 120.01] }",
                   [](double x, double y) { return std::abs(hillsAt(x, y) - 110.01) <= 10 ? 8 : 0; }));
}

TEST_P(LayersTest, MasksByTheSlopeBeneathEachLayer) {
  const Grid grid{size, 2, 2};
  std::vector<float> expected = sampled(hillsAt);
  std::string layers;
  for (int round = 0; round < 3; ++round) {
    layers += std::string(round > 0 ? "[[layer]]\n" : "") + "constant = 3\nmask = { slope = [35, 55], falloff = 1 }\n";
    const std::vector<float> beneath = expected;
    for (std::size_t i = 0; i < expected.size(); ++i) {
      const float6 vertex = referenceVertex(grid, beneath, static_cast<int>(i % 300), static_cast<int>(i / 300));
      const double degrees =
          std::atan2(std::hypot(vertex.normal.x, vertex.normal.y), vertex.normal.z) * 180 / std::numbers::pi;
      expected[i] += static_cast<float>(3 * smoothStep(1 - std::max(35 - degrees, degrees - 55) / 20));
    }
    EXPECT_TRUE(sameHeights(build(overHills(layers)), expected, 0.01)) << round;
  }
}

TEST_P(LayersTest, PlacesAStampByItsMiddleAndTurnsItAnticlockwise) {
  // Every filter but the nearest keeps a tilted plane. The largest stamp is shrunk on loading.
  for (const auto& [across, resample] :
       {std::pair{41, "cubic"}, {41, "bilinear"}, {161, "average"}, {1201, "average"}}) {
    const int down = across / 2 + 1;
    writeHeights(scratch / "tilt.r32", {across, down}, [&](int column, int row) {
      return 20.0 * column / (across - 1) + 5.0 * (down - 1 - row) / (down - 1) + 2;
    });
    const auto tilt = [](double x, double y) {
      const double angle = 30 * std::numbers::pi / 180;
      const double u = (x - 250.5) * std::cos(angle) + (y - 90.25) * std::sin(angle);
      const double v = (y - 90.25) * std::cos(angle) - (x - 250.5) * std::sin(angle);
      return std::abs(u) > 100 || std::abs(v) > 50 ? 0 : 20 * (u / 200 + 0.5) + 5 * (v / 100 + 0.5) + 2;
    };
    EXPECT_TRUE(adds(
        fmt::format("file = 'tilt.r32'\nresample = '{}'\nplace = {{ x = 250.5, y = 90.25, width = 200, rotate = 30 }}",
                    resample),
        tilt, across == 41 ? 1e-3 : 0.15))
        << across << " " << resample;
  }
}

TEST_P(LayersTest, KeepsAStampsSamplesWhereTheyFallOnCellsAndMovesItsMask) {
  const Image stamp = Image::rough({21, 11}, 16, 3);
  writePngFile(scratch / "stamp.png", stamp);
  writePngFile(scratch / "half.png",
               Image::of({21, 11}, 8, [](int column, int /*row*/) { return column < 10 ? 255 : 0; }));
  // Turned a quarter, its west is south and its north is west.
  EXPECT_TRUE(adds(
      "file = 'stamp.png'\nrange = [0, 65535]\nmask = 'half.png'\nplace = { x = 500, y = 60, width = 40, rotate = 90 }",
      [&](double x, double y) {
        const bool isOn = x >= 490 && x <= 510 && y >= 40 && y < 60;
        return isOn ? stamp.samples[static_cast<int>((x - 490) / 2 * 21 + (y - 40) / 2)] : 0;
      },
      0.01));
}

TEST_P(LayersTest, AveragesAStampThatIsShrunk) {
  writeHeights(scratch / "fine.r32", {1001, 1001}, [](int column, int row) { return (column + row) % 2 * 20; });
  for (const double width : {150.0, 1100.0}) {
    const std::vector<float> heights = build(overHills(
        fmt::format("file = 'fine.r32'\nblend = 'replace'\nplace = {{ x = 300, y = 100, width = {} }}", width)));
    for (int column = 120; column < 180; ++column) ASSERT_NEAR(heights[50 * 300 + column], 10, 0.2) << width;
  }
}

TEST_P(LayersTest, LeavesVoidsAroundAStampThatIsTheBaseOrADifference) {
  const std::string stamp = "constant = 5\nplace = { x = 101, y = 101, width = 40, length = 20 }\n";
  const auto isOn = [](double x, double y) { return std::abs(x - 101) < 20 && std::abs(y - 101) < 10; };
  EXPECT_TRUE(adds(stamp + "blend = 'difference'", [&](double x, double y) { return isOn(x, y) ? -5 : voidHeight; }));
  EXPECT_TRUE(sameHeights(build("size = [300, 101]\nextent = 598\n[[layer]]\n" + stamp),
                          sampled([&](double x, double y) { return isOn(x, y) ? 5 : voidHeight; })));
}

TEST_P(LayersTest, FeathersFromEdgesAndVoids) {
  EXPECT_TRUE(adds("constant = 10\nfeather = 30\nplace = { x = 200, y = 100, width = 180, length = 100 }",
                   [](double x, double y) {
                     return 10 * smoothStep(std::min(90 - std::abs(x - 200), 50 - std::abs(y - 100)) / 30);
                   }));
  writeGround("holed.r32", [](double x, double y) { return x == 400 && y == 120 ? voidHeight : 10; });
  EXPECT_TRUE(adds("file = 'holed.r32'\nfeather = 30", [](double x, double y) {
    return 10 * smoothStep(std::min({x, y, 598 - x, 200 - y, std::hypot(x - 400, y - 120) - 2}) / 30);
  }));
}

TEST_P(LayersTest, AlignsByTheMedianAndThenOffsets) {
  writeGround("survey.r32",
              [](double x, double y) { return x > 400 ? voidHeight : hillsAt(x, y) + 31.5 + (x < 100 ? 9 : 0); });
  const std::string layer = "file = 'survey.r32'\nblend = 'replace'\nalign = 'median'\noffset = 0.25";
  EXPECT_TRUE(adds(layer, [](double x, double /*y*/) { return x > 400 ? 0 : 0.25 + (x < 100 ? 9 : 0); }));
  EXPECT_THAT(terrainOf(stackFrom(overHills(layer)), Purpose::picture).notes(),
              Contains(HasSubstr("survey: its median offset from the ground beneath, +31.500 m")));
}

TEST_P(LayersTest, ResamplesByTheFilterThatIsNamed) {
  writeHeights(scratch / "row.r32", {4, 1}, [](int column, int /*row*/) { return column * column * 8; });
  const auto with = [&](const char* resample, int width) {
    return build(fmt::format("size = [{}, 1]\n[[layer]]\nfile = 'row.r32'\nresample = '{}'", width, resample));
  };
  EXPECT_THAT(with("nearest", 7), ElementsAre(0, 8, 8, 32, 32, 72, 72));
  EXPECT_THAT(with("bilinear", 7), ElementsAre(0, 4, 8, 20, 32, 52, 72));
  EXPECT_EQ(with("cubic", 7)[3], 18);
  EXPECT_THAT(with("nearest", 2), ElementsAre(0, 72));
  EXPECT_THAT(with("average", 2), ElementsAre(4, 52));
}

TEST_P(LayersTest, ReadsAChannelANodataValueAndFlippedRows) {
  writePngFile(scratch / "packed.png", {{1, 2}, 8, 4, {1, 2, 3, 0, 5, 6, 7, 8}});
  const auto with = [&](const std::string& keys) {
    return build("[[layer]]\nfile = 'packed.png'\nrange = [0, 255]\n" + keys);
  };
  EXPECT_THAT(with("channel = 'g'"), ElementsAre(2, 6));
  EXPECT_THAT(with("channel = 'a'\nflip_y = true"), ElementsAre(8, 0));
  EXPECT_TRUE(sameHeights(with("channel = 'b'\nnodata = 7"), std::vector{3.0f, voidHeight}));
  EXPECT_THAT(failureOf([&] { with("band = 2"); }), HasSubstr("stack.toml:1: "));
}

TEST_P(LayersTest, MakesTheSameNoiseAtAnyResolutionWithinItsRange) {
  for (const auto& named : noiseNames) {
    const std::string_view type = named.name;
    SCOPED_TRACE(type);
    const auto noise = [&](int side, int seed, int warp) {
      return build(
          fmt::format("size = [{0}, {0}]\nextent = 9000\n[[layer]]\nrange = [-50, 150]\n"
                      "noise = {{ type = '{1}', wavelength = 700, seed = {2}, warp = {3} }}",
                      side, type, seed, warp));
    };
    const std::vector<float> coarse = noise(97, 7, 200);
    const std::vector<float> fine = noise(289, 7, 200);
    double steps = 0;
    for (std::size_t i = 0; i < coarse.size(); ++i) {
      const std::size_t same = i / 97 * 3 * 289 + i % 97 * 3;
      ASSERT_NEAR(coarse[i], fine[same], 0.02) << i;
      if (i % 97 > 0) steps += std::abs(fine[same] - fine[same - 1]) / static_cast<double>(coarse.size());
    }
    const auto [low, high] = std::ranges::minmax(fine);
    EXPECT_TRUE(low >= -50 && low < -30 && high > 110 && high <= 150) << low << " to " << high;
    EXPECT_LT(steps, 20) << "neighbours are alike";
    EXPECT_FALSE(sameHeights(noise(97, 8, 200), coarse, 50));
    EXPECT_FALSE(sameHeights(noise(97, 7, 0), coarse, 50));
  }
}

TEST_P(LayersTest, FindsTheTopLayerAndTheHeightsAfterEach) {
  ResidentTerrain terrain =
      terrainOf(stackFrom(overHills("constant = 100\nblend = 'max'\n[[layer]]\nconstant = 1\nmask = { "
                                    "slope = [0, 10] }\n[[layer]]\nconstant = 2\n"
                                    "place = { x = 301, y = 101, width = 100 }")),
                Purpose::picture);
  Composite& composite = terrain.composite();
  std::vector<Cell> cells(size.cells());
  std::ranges::generate(cells, [n = -1]() mutable { return ++n, Cell{n % 300, n / 300}; });
  const std::vector<std::vector<float>> after = composite.profile(cells);
  const Buffer<float> field(backend(), size.cells());
  std::vector<float> tops(size.cells());
  for (std::size_t layer = 0; layer < 4; ++layer) {
    composite.buildHeights(Rect::of(size), layer + 1, Field<float>::over(Rect::of(size), field.data()));
    EXPECT_TRUE(sameHeights(after[layer], field.downloaded())) << layer;
    for (std::size_t i = 0; i < tops.size() && layer > 0; ++i) {
      if (after[layer][i] != after[layer - 1][i]) tops[i] = static_cast<float>(layer);
    }
  }
  composite.buildTopLayers(Rect::of(size), Field<float>::over(Rect::of(size), field.data()));
  EXPECT_TRUE(sameHeights(field.downloaded(), tops));
  for (const float layer : {0, 1, 2, 3}) EXPECT_THAT(tops, Contains(layer));
}

INSTANTIATE_TEST_SUITE_P(On, LayersTest, testing::ValuesIn(everyProcessor()), processorName);

}  // namespace
}  // namespace heightstack::test
