// Groups, filters, masks and --set through the commands.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "tests/support/gdal_tools.hpp"
#include "tests/support/reference.hpp"

namespace heightstack::test {
namespace {

using testing::AllOf;
using testing::Each;
using testing::HasSubstr;

constexpr const char* islandText = R"(version = 2
extent = 4000
size = [301, 301]

[[layer]]
constant = -40

# The land.
[[layer]]  # a group
name = "island"
blend = "add"
  [[layer.layer]]
  name = "peaks"
  noise = { type = "ridged", wavelength = 1800, seed = 3 }  # the best seed
  range = [0, 620]
  # Softer valleys.
  [[layer.layer]]
  name = "peaks.soft"
  filter = { type = "blur", radius = 60 }
  mask = [{ convexity = [-99, 0] }, { occlusion = [0.3, 1], radius = 200 }]

[[layer]]
filter = { type = "tileable", width = 300 }
)";

class ShapingTest : public GdalTest {
 protected:
  void SetUp() override {
    GdalTest::SetUp();
    writeText(scratch / "island.toml", islandText);
  }

  std::vector<float> buildEdited(const std::string& from, const std::string& to) const {
    std::string text = islandText;
    writeText(scratch / "edited.toml", text.replace(text.find(from), from.size(), to));
    return build("edited.toml");
  }

  std::string refusalOfLayer(const std::string& layer) const {
    writeText(scratch / "bad.toml", "[[layer]]\nconstant = 1\n[[layer]]\n" + layer);
    return refusalOf("info bad.toml");
  }
};

TEST_F(ShapingTest, SavingKeepsTheTreeAndItsComments) {
  report("build island.toml -o saved.toml");
  EXPECT_EQ(readText(scratch / "saved.toml"), islandText);
  report("build island.toml --set peaks.noise.seed=7 --set island.opacity=0.5 -o changed.toml");
  EXPECT_THAT(readText(scratch / "changed.toml"),
              AllOf(HasSubstr("seed = 7 }  # the best seed\n  range"), HasSubstr("\"add\"\nopacity = 0.5\n  [[")));
}

TEST_F(ShapingTest, SetOverridesAnyKeyOfTheLayerWithTheLongestName) {
  EXPECT_EQ(build("island.toml --set peaks.noise.seed=7"), buildEdited("seed = 3", "seed = 7"));
  EXPECT_EQ(build("island.toml --set peaks.range=0,100"), buildEdited("620", "100"));
  EXPECT_EQ(build("island.toml --set peaks.soft.filter.radius=9"), buildEdited("radius = 60", "radius = 9"));
  EXPECT_EQ(build("island.toml --set peaks.soft.filter.type=terrace"),
            buildEdited(R"("blur", radius = 60)", "'terrace'"));
  EXPECT_EQ(build("island.toml --set peaks.soft.mask.2.radius=30"), buildEdited("radius = 200", "radius = 30"));
  EXPECT_EQ(build("island.toml --set island.opacity=.5"), buildEdited("blend =", "opacity = 0.5\nblend ="));
  EXPECT_EQ(build("island.toml --set island.blend=max"), buildEdited("\"add\"", "'max'"));
  EXPECT_THAT(refusalOf("info island.toml --set peak.scale=2", 2), HasSubstr("the nearest name is \"peaks\""));
  EXPECT_THAT(refusalOf("info island.toml --set peaks.opacity=2", 2), HasSubstr("from 0 to 1"));
  EXPECT_THAT(refusalOf("info island.toml --set peaks.soft.mask.radius=2", 2), HasSubstr("from 1 to 2"));
  EXPECT_THAT(refusalOf("info island.toml island.toml --set peaks.scale=2", 2), HasSubstr("2 layers are named"));
}

TEST_F(ShapingTest, SetNamesAFileByItsStemAndCountsAsStatingItsBlend) {
  writeGrid("dem.tif", {{9, 9}, {500'000, 4'000'000}}, [](Point /*at*/) { return 100; });
  writeGrid("survey.v2.tif", {{9, 9}, {500'000, 4'000'000}}, [](Point /*at*/) { return 104; });
  EXPECT_THAT(build("dem.tif survey.v2.tif --set survey.v2.blend=replace --set survey.v2.offset=-0.5"), Each(103.5));
}

TEST_F(ShapingTest, OptionsForFilesLeaveGroupsAndFiltersAlone) {
  writeText(scratch / "s.toml", "size = [9, 9]\n[[layer]]\nconstant = 7\n[[layer]]\n[[layer.layer]]\nfilter = 'blur'");
  EXPECT_TRUE(sameHeights(build("s.toml --blend multiply --range 0,9"), std::vector(81, 7.0f), 1e-5));
}

TEST_F(ShapingTest, AnyMemoryThreadsAndPartsGiveTheSameBits) {
  const std::vector<float> whole = build("island.toml");
  EXPECT_EQ(build("island.toml --memory 300K --threads 1 --layout array"), whole);
  for (const char* part : {"1/3", "2/3", "3/3"})
    report(fmt::format("build island.toml --tiles 2x2 --part {} -o t.tif", part));
  EXPECT_EQ(build("t_x*.tif"), whole);
}

TEST_F(ShapingTest, MapsAreWhatMasksSelectBy) {
  writeText(scratch / "masked.toml", islandText + std::string("[[layer]]\nname = 'top'\nconstant = 0\n"));
  for (const auto& [map, low, high] :
       {std::tuple("aspect", 40.0, 170.0), {"convexity", 2, 30}, {"occlusion", 0.1, 0.2}}) {
    std::vector<float> expected = build(fmt::format("island.toml --map {}", map));
    for (float& value : expected) value = value >= static_cast<float>(low) && value <= static_cast<float>(high) ? 1 : 0;
    EXPECT_EQ(build(fmt::format("masked.toml --set top.mask.{}={},{} --map mask --layer top", map, low, high)),
              expected)
        << map;
    EXPECT_GT(std::ranges::count(expected, 1), 3000) << map;
    report(fmt::format("build island.toml --map {} --preset unreal -o map.png", map));
  }
  EXPECT_THAT(refusalOf("build island.toml --map mask -o m.png", 2), HasSubstr("--layer"));
  EXPECT_THAT(refusalOf("build island.toml --map mask --layer none -o m.png", 2), HasSubstr("no layer has that name"));
  EXPECT_THAT(refusalOf("build island.toml --map slope --radius 5 -o m.png", 2), HasSubstr("convexity and occlusion"));
}

TEST_F(ShapingTest, AspectIsGdals) {
  writeGrid("dem.tif", {{40, 30}, {500'000, 4'000'000}},
            [](Point at) { return 90 * std::sin(at.x / 70) * std::cos(at.y / 110); });
  shell("gdaldem aspect -q -alg ZevenbergenThorne dem.tif theirs.tif");
  const std::vector<float> theirs = heightsByGdal("theirs.tif");
  const std::vector<float> ours = build("dem.tif --map aspect");
  for (std::size_t i = 0; i < ours.size(); ++i)
    ASSERT_FALSE(std::abs(std::remainder(ours[i] - theirs[i], 360)) > 0.01) << i;
  EXPECT_EQ(std::ranges::count_if(ours, [](float degrees) { return degrees >= 0 && degrees < 360; }), 40 * 30);
}

TEST_F(ShapingTest, InfoProbeAndWeightsKnowGroups) {
  const nlohmann::json layers = report("info island.toml")["layers"];
  EXPECT_EQ(layers[2]["filter"], "blur");
  EXPECT_EQ(layers[3]["kind"], "group");
  EXPECT_EQ(layers[1]["depth"], 1);
  EXPECT_GT(layers[3]["volume_added"], 1e9);
  EXPECT_EQ(report("probe island.toml --at 20,0")["layers"][4]["height_after"], build("island.toml")[20]);
  EXPECT_THAT(report("build island.toml --map weights -o w.png")["outputs"].get<std::vector<std::string>>(),
              testing::UnorderedElementsAre("w_constant.png", "w_island.png", "w_tileable.png"));
}

TEST_F(ShapingTest, MistakesNameTheirLineAndCause) {
  EXPECT_THAT(refusalOfLayer("filter = { type = 'blurr' }"), AllOf(HasSubstr("bad.toml:4"), HasSubstr("blur|sharpen")));
  EXPECT_THAT(refusalOfLayer("filter = { type = 'blur', step = 3 }"), HasSubstr("blur takes type, radius"));
  EXPECT_THAT(refusalOfLayer("filter = 'blur'\nradius = 3"), HasSubstr("it belongs in a layer's"));
  EXPECT_THAT(refusalOfLayer("filter = { type = 'curve', points = [[1, 2], [1, 3]] }"), HasSubstr("same height in"));
  EXPECT_THAT(refusalOfLayer("filter = 'blur'\nalign = 'median'"),
              AllOf(HasSubstr("bad.toml:5"), HasSubstr("no offset")));
  EXPECT_THAT(refusalOfLayer("constant = 1\n[[layer.layer]]\nconstant = 2"), HasSubstr("this has 2"));
  EXPECT_THAT(refusalOfLayer("constant = 1\nmask.layer = 'x'\n[[layer]]\nname = 'x'\nconstant = 2"),
              HasSubstr("does not lie beneath"));
  std::string deep;
  for (std::string header = "layer.layer"; header.size() < 500; header += ".layer") deep += "[[" + header + "]]\n";
  EXPECT_THAT(refusalOfLayer(deep + "constant = 1"), HasSubstr("64 deep"));
}

}  // namespace
}  // namespace heightstack::test
