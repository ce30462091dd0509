// Water and erosion through the commands: their maps, their masks, and their memory.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <numbers>

#include "tests/support/gdal_tools.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/whole_ground.hpp"

namespace heightstack::test {
namespace {

using testing::Each;
using testing::Ge;
using testing::HasSubstr;

class WaterCommandsTest : public GdalTest {
 protected:
  void SetUp() override {
    GdalTest::SetUp();
    writeText(scratch / "s.toml", R"(extent = 4000
size = [201, 161]
[[layer]]
noise = { wavelength = 1500, seed = 3 }
range = [1100, 1900]
[[layer]]
name = "weathering"
filter = "erode"
opacity = 0.9
mask = { height = [0, 1600], falloff = 0.03 }
[[layer]]
name = "top"
constant = 0
)");
  }
};

TEST_F(WaterCommandsTest, DepositLessWearIsExactlyTheChangeInHeight) {
  const std::vector<float> before = build("s.toml --layers 1");
  for (const std::string stack : {"s.toml", "s.toml --set weathering.filter.type=talus",
                                  "s.toml --set 'weathering.place={ x = 900, y = 900, width = 1200 }'"}) {
    const std::vector<float> after = build(stack);
    const std::vector<float> wear = build(stack + " --map wear --set top.constant=50");
    const std::vector<float> deposit = build(stack + " --map deposit --layer weathering");
    EXPECT_NE(after, before);
    EXPECT_THAT(wear, Each(Ge(0)));
    EXPECT_THAT(deposit, Each(Ge(0)));
    for (std::size_t i = 0; i < before.size(); ++i) {
      ASSERT_EQ(deposit[i] - wear[i], after[i] - before[i]);
      ASSERT_TRUE(before[i] < 1650 || wear[i] + deposit[i] == 0) << "the mask protects this cell";
    }
  }
}

TEST_F(WaterCommandsTest, MapsAreWhatMasksSelectBy) {
  for (const auto& [map, low, high] : {std::tuple("flow", 5e4f, 1e9f), {"wear", 10, 40}, {"deposit", 0.5, 1000}}) {
    std::vector<float> expected = build(fmt::format("s.toml --map {}", map));
    for (float& value : expected) value = value >= low && value <= high ? 1 : 0;
    EXPECT_THAT(expected, testing::Contains(1).Times(testing::Gt(300)));
    EXPECT_EQ(build(fmt::format("s.toml --set top.mask.{}={},{} --map mask --layer top", map, low, high)), expected)
        << map;
  }
}

TEST_F(WaterCommandsTest, AnyMemoryThreadsAndPartsGiveTheSameBits) {
  for (const std::string output :
       {"", "--map flow --sea-level 1400", "--map basins", "--map pit-depth", "--map deposit"}) {
    const std::vector<float> whole = build("s.toml " + output);
    EXPECT_EQ(build("s.toml --memory 300K --threads 1 --layout array " + output), whole) << output;
    for (const char* part : {"1/2", "2/2"})
      report(fmt::format("build s.toml --tiles 3x1 --part {} -o t.tif {}", part, output));
    EXPECT_EQ(heightsByGdal("t.vrt"), whole) << output;
  }
}

TEST_F(WaterCommandsTest, FlowOnAGridInDegreesAddsUpToTheTrueArea) {
  // The cells span 10 degrees of longitude, and latitudes from 50 to 70.
  const Size size{100, 200};
  writeGrid("dem.tif", {size, {10, 70}, 0.1, "EPSG:4326"},
            [](Point at) { return 500 + 90 * std::sin(3 * at.x) * std::cos(2 * at.y); });
  const std::vector<float> flow = build("dem.tif --map flow");
  double drained = 0;
  for (int cell = 0; cell < std::ssize(flow); ++cell) drained += isOutlet(flow, size, cell) ? flow[cell] : 0;
  // This is the area between the equator and a latitude on the WGS 84 ellipsoid, for one radian of longitude.
  const auto zoneTo = [](double degrees) {
    constexpr double eccentricity = 0.0818191908426;
    const double sine = eccentricity * std::sin(degrees * std::numbers::pi / 180);
    return std::pow(6356752.3142, 2) / 2 / eccentricity * (sine / (1 - sine * sine) + std::atanh(sine));
  };
  EXPECT_NEAR(drained / ((zoneTo(70) - zoneTo(50)) * 10 * std::numbers::pi / 180), 1, 1e-4);
}

TEST_F(WaterCommandsTest, SixteenBitMapsStateTheirRanges) {
  EXPECT_THAT(heightstack("build s.toml --map flow -o f.png").out, HasSubstr(" m²"));
  const std::vector<float> flow = build("s.toml --map flow");
  EXPECT_TRUE(sameHeights(build("f.png"), flow, std::ranges::max(flow) / 65535));
  report("build s.toml --map basins -o b.png");
  EXPECT_EQ(heightsByGdal("b.png"), build("s.toml --map basins"));
  EXPECT_THAT(refusalOf("build s.toml --map wear --out-range 0,1 -o w.png"), HasSubstr("would clip values"));
}

TEST_F(WaterCommandsTest, WhatHasNoErosionToReadIsRefused) {
  EXPECT_THAT(refusalOf("build s.toml --layers 1 --map wear -o w.tif", 2), HasSubstr(R"(no "erode" or "talus")"));
  EXPECT_THAT(refusalOf("build s.toml --map deposit --layer top -o w.tif", 2), HasSubstr(R"(it is no "erode")"));
  EXPECT_THAT(refusalOf("build s.toml --sea-level 0 -o w.tif", 2), HasSubstr("maps of flow"));
  writeText(scratch / "bad.toml", "[[layer]]\nconstant = 1\n[[layer]]\nconstant = 1\nmask = { wear = [1, 2] }");
  EXPECT_THAT(refusalOf("info bad.toml"), HasSubstr(R"(no "erode" or "talus" lies beneath it)"));
  EXPECT_THAT(build("s.toml --set weathering.visible=false --set top.mask.wear=1,99 --map mask --layer top"), Each(0));
}

TEST_F(WaterCommandsTest, PeakMemoryKeepsToTheBudget) {
#ifdef HEIGHTSTACK_SANITIZED
  GTEST_SKIP() << "the sanitizer holds on to freed memory";
#endif
  // In one piece, each of these takes over 300 MB.
  for (const char* job : {"--size 4000x4000 --layers 1 --map flow", "--size 2100x2100"}) {
    const std::string peak = shell(
        fmt::format("env time -f %M {} build s.toml {} -o t.tif --memory 16M --device cpu --quiet 2>&1 >/dev/null",
                    programPath().string(), job));
    EXPECT_LT(std::stoi(peak), (16 + 190) << 10) << job;
  }
}

}  // namespace
}  // namespace heightstack::test
