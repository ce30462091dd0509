// Vector files, paint and saved views, through the program and beside GDAL's.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>

#include "app/io/inputs.hpp"
#include "app/io/stack_paint.hpp"
#include "app/paint/stroke.hpp"
#include "tests/support/gdal_tools.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/terrains.hpp"

namespace heightstack::test {
namespace {

using testing::HasSubstr;

class DrawingCommandsTest : public GdalTest {
 protected:
  void SetUp() override {
    GdalTest::SetUp();
    if (IsSkipped()) return;
    writeGrid("dem.tif", {{300, 200}, {500'000, 4'002'000}},
              [](Point p) { return 500 - 0.03 * (p.x - 500'000) + 15 * std::sin(p.x / 130) * std::cos(p.y / 170); });
  }

  /// Writes features in the DEM's system, from text in which coordinates count from its south-west corner.
  void writeVectors(const std::string& name, const std::vector<std::string>& features,
                    const std::string& options = "") const {
    std::string table = "WKT,id\n";
    for (const std::string& feature : features) table += '"' + feature + "\",1\n";
    writeText(scratch / "features.csv", table);
    shell(
        "rm -f placed.gpkg; ogr2ogr -a_srs EPSG:32633 -ct '+proj=affine +xoff=500000 +yoff=4000000' placed.gpkg "
        "features.csv");
    shell(fmt::format("ogr2ogr {} {} placed.gpkg", options, name));
  }

  std::vector<float> buildOver(const std::string& layer) const {
    writeText(scratch / "s.toml", "[[layer]]\nfile = 'dem.tif'\n[[layer]]\n" + layer);
    return build("s.toml");
  }
};

TEST_F(DrawingCommandsTest, OutlinesAndClipAgreeWithGdalRasterize) {
  const std::vector<std::string> outlines{
      "MULTIPOLYGON(((103 97,1811 260,1500 1733,700 900,211 1650,103 97),(900 400,1400 500,1300 1000,900 400)),"
      "((2100 -300,3400 800,2222 1444,2100 -300)))",
      "POLYGON((1000 300,2500 500,1200 700,1000 300))", "POLYGON((2005 1605,2505 1605,2505 1905,2005 1905,2005 1605))"};
  writeVectors("a.gpkg", outlines);
  shell("gdal_rasterize -q -burn 1 -te 500000 4000000 503000 4002000 -tr 10 10 a.gpkg burnt.tif");
  const auto insideOf = [](std::vector<float> heights) {
    for (float& height : heights) height = height > 0 ? 1 : 0;
    return heights;
  };
  // Some versions of GDAL make voids of the cells that they do not burn.
  const std::vector<float> burnt = insideOf(heightsByGdal("burnt.tif"));
  EXPECT_GT(std::ranges::count(burnt, 1), 20'000);
  EXPECT_TRUE(sameHeights(insideOf(build("dem.tif --clip a.gpkg")), burnt));
  EXPECT_TRUE(sameHeights(insideOf(buildOver("constant = -9000\nmask = { file = 'a.gpkg', invert = true }")), burnt));

  // The last outline runs through samples, which rounding would put on either side.
  writeVectors("b.gpkg", {outlines[0], outlines[1]});
  const std::vector<float> clipped = build("dem.tif --clip b.gpkg");
  shell(
      "ogr2ogr -t_srs EPSG:4326 -lco COORDINATE_PRECISION=12 b.geojson b.gpkg; ogr2ogr -t_srs EPSG:3857 b.shp b.gpkg");
  for (const std::string name : {"b.geojson", "b.shp"}) {
    const std::vector<float> other = build("dem.tif --clip " + name);
    EXPECT_LE(std::inner_product(other.begin(), other.end(), clipped.begin(), 0, std::plus(),
                                 [](float a, float b) { return std::isnan(a) != std::isnan(b); }),
              8)
        << name;
  }
}

TEST_F(DrawingCommandsTest, LinesInAnySystemGiveWhatTheirPointsDo) {
  writeVectors("line.geojson", {"LINESTRING(205 305,1405 1505,2805 905)"},
               "-t_srs EPSG:4326 -lco COORDINATE_PRECISION=12");
  for (const std::string type : {"road", "river", "ridge"}) {
    const std::string start = "shape = { type = '" + type + "', width = 30, ";
    const std::vector<float> drawn =
        buildOver(start + "smooth = false, points = [[200, 300], [1400, 1500], [2800, 900]] }");
    EXPECT_NE(drawn, heightsByGdal("dem.tif"));
    EXPECT_TRUE(sameHeights(buildOver(start + "file = 'line.geojson' }"), drawn, 0.2)) << type;
  }
}

TEST_F(DrawingCommandsTest, StreamsThatJoinAllFallToTheirMouth) {
  writeVectors("streams.shp", {"LINESTRING(105 1005,1505 1005)", "LINESTRING(1505 1905,1505 1005)",
                               "LINESTRING(1505 1005,2905 1005)"});
  const std::vector<float> burnt = buildOver("shape = { type = 'river', file = 'streams.shp', width = 1, depth = 5 }");
  const std::vector<float> dem = heightsByGdal("dem.tif");
  for (int cell = 99 * 300 + 10; cell < 99 * 300 + 290; ++cell) {
    ASSERT_LE(burnt[cell + 1], burnt[cell]);
    ASSERT_LE(burnt[cell], dem[cell] - 4.999);
  }
  for (int cell = 9 * 300 + 150; cell < 99 * 300; cell += 300) ASSERT_LE(burnt[cell + 300], burnt[cell]);
}

TEST_F(DrawingCommandsTest, VectorsThatCannotServeAreRefused) {
  writeVectors("line.gpkg", {"LINESTRING(205 305,1405 1505)"});
  writeVectors("far.gpkg", {"POLYGON((9000 9000,9500 9000,9500 9500,9000 9000))"});
  writeText(scratch / "broken.geojson", R"({"type": "FeatureCollection", "features": [{)");
  for (const std::string name : {"line.gpkg", "far.gpkg", "broken.geojson", "absent.shp", "dem.tif"})
    EXPECT_THAT(refusalOf("build dem.tif -o out.tif --clip " + name), HasSubstr(name));
}

TEST_F(DrawingCommandsTest, GdalReadsPaintInItsPlaceAndWhatGdalWroteIsNeverWrittenTo) {
  Stack stack = stackOf({.paths = {scratch / "dem.tif"}});
  Progress progress;
  const ResidentTerrain terrain(stack, {Device::cpu}, Purpose::picture, progress);
  const auto raised = [&](const std::shared_ptr<const PaintImage>& image) {
    Stroke stroke(image, terrain.grid(), terrain.plan().place, {.size = 500, .strength = 1});
    stroke.moveTo({2000, 500});
    return stroke.image();
  };
  stack.layers.push_back(
      {.name = "mound", .content = Paint{.image = raised(blankPaint(terrain.grid(), terrain.plan().place, 0))}});
  saveStack(stack, scratch / "p.toml");
  EXPECT_NEAR(std::stod(shell("gdallocationinfo -valonly -l_srs EPSG:32633 p.paint/mound.tif 502005 4000505")), 6,
              1e-4);

  const std::vector<float> painted = build("p.toml");
  shell("gdal_translate -q -mo TIFFTAG_IMAGEDESCRIPTION=mine p.paint/mound.tif mine.tif");
  const std::string mine = readText(scratch / "mine.tif");
  EXPECT_TRUE(sameHeights(buildOver("paint = 'mine.tif'"), painted));
  stack = stackOf({.paths = {scratch / "s.toml"}});
  std::shared_ptr<const PaintImage>& image = std::get<Paint>(stack.layers[1].content).image;
  image = raised(image);
  saveStack(stack, scratch / "s.toml");
  EXPECT_EQ(readText(scratch / "mine.tif"), mine);
  EXPECT_NEAR(build("s.toml")[149 * 300 + 200], painted[149 * 300 + 200] + 6, 1e-3);
}

TEST(SavedViewTest, RenderTakesItAndOptionsOverrideIt) {
  const Scratch scratch;
  const std::string layer = "size = [33, 33]\n[[layer]]\nnoise = {}\nrange = [-200, 200]\n";
  writeText(scratch / "plain.toml", layer);
  writeText(scratch / "sea.toml", layer + "[view]\nwater = 0\nsun = [100, 20]\ncolor = 'slope'");
  const auto picture = [&](std::vector<std::string> words) {
    words[0] = scratch / words[0];
    words.insert(words.begin(), "render");
    words.insert(words.end(), {"--image-size", "96x64", "-o", scratch / "out.png"});
    EXPECT_EQ(run(words).err.find("error"), std::string::npos);
    return readPngFile(scratch / "out.png").samples;
  };
  const std::vector<std::uint16_t> saved = picture({"sea.toml"});
  EXPECT_EQ(saved, picture({"plain.toml", "--water", "0", "--sun", "100,20", "--color", "slope"}));
  const std::vector<std::uint16_t> dry = picture({"sea.toml", "--water", "none", "--color", "height"});
  EXPECT_EQ(dry, picture({"plain.toml", "--sun", "100,20"}));
  EXPECT_NE(dry, saved);
}

}  // namespace
}  // namespace heightstack::test
