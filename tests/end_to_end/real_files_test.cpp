// Public files, as their makers shipped them, in the folder that HEIGHTSTACK_TEST_DATA names.
#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <sstream>

#include "tests/support/gdal_tools.hpp"
#include "tests/support/reference.hpp"

namespace heightstack::test {
namespace {

using nlohmann::json;

class RealFilesTest : public GdalTest {
 protected:
  void SetUp() override {
    const char* folder = std::getenv("HEIGHTSTACK_TEST_DATA");
    ASSERT_TRUE(folder != nullptr || std::getenv("CI") == nullptr) << "CI must have HEIGHTSTACK_TEST_DATA";
    if (folder == nullptr) GTEST_SKIP() << "HEIGHTSTACK_TEST_DATA names no folder of real files";
    fs::create_directory_symlink(fs::absolute(folder), scratch / "data");
  }
};

class RealGisFilesTest : public RealFilesTest {
 protected:
  void SetUp() override {
    skipWithoutGdal();
    RealFilesTest::SetUp();
  }
};

/// Voids, minimum, maximum, mean, and the mean of the north-west quarter.
std::array<double, 5> figuresOf(const std::vector<float>& heights, Size size) {
  std::array<double, 5> figures{0, HUGE_VAL, -HUGE_VAL};
  double inQuarter = 0;
  for (std::size_t i = 0; i < heights.size(); ++i) {
    const auto [y, x] = std::div(static_cast<int>(i), size.width);
    const bool isVoid = std::isnan(heights[i]);
    const bool northwest = !isVoid && x < size.width / 2 && y < size.height / 2;
    figures = {figures[0] + (isVoid ? 1 : 0), std::fmin(figures[1], heights[i]), std::fmax(figures[2], heights[i]),
               figures[3] + (isVoid ? 0 : heights[i]), figures[4] + (northwest ? heights[i] : 0)};
    inQuarter += northwest ? 1 : 0;
  }
  figures[3] /= static_cast<double>(heights.size()) - figures[0];
  figures[4] /= inQuarter;
  return figures;
}

class ExpectedHeightsTest : public RealGisFilesTest, public testing::WithParamInterface<std::string> {};

TEST_P(ExpectedHeightsTest, EachFileGivesThoseOfItsTable) {
  const std::string folder = GetParam() == "single" ? "data/" : "data/" + GetParam() + "/";
  std::istringstream table(readText(scratch / (folder + "expected.tsv")));
  int checked = 0;
  std::string line;
  for (std::getline(table, line); std::getline(table, line); ++checked) {
    SCOPED_TRACE(line);
    const std::size_t numbers = line.find('\t', line.find('\t') + 1);
    std::istringstream fields(line.substr(numbers));
    Size size;
    fields >> size.width >> size.height;
    const std::vector<float> heights = build(folder + line.substr(0, numbers));
    ASSERT_EQ(infoByGdal("out.tif")["size"], json({size.width, size.height}));
    for (const double actual : figuresOf(heights, size)) {
      double expected = NAN;
      fields >> expected;
      EXPECT_NEAR(actual, expected, 2e-4);
    }
  }
  EXPECT_GE(checked, 20);
}

INSTANTIATE_TEST_SUITE_P(In, ExpectedHeightsTest, testing::Values("single", "reported"),
                         [](const auto& folder) { return folder.param; });

TEST_F(RealGisFilesTest, ReportedTilesAreJoinedAndPlaced) {
  const json copernicus = report("build data/reported/copernicus_50n -o out.tif");
  EXPECT_EQ(json({copernicus["width"], copernicus["height"], copernicus["voids"]}), json({240, 240, 0}));
  EXPECT_NEAR(copernicus["min_height"].get<double>(), 80.93, 0.005);
  EXPECT_NEAR(copernicus["max_height"].get<double>(), 613.32, 0.005);

  const json web = report("info data/reported/web_tiles --encoding terrarium");
  EXPECT_EQ(web["crs"], "WGS 84 / Pseudo-Mercator (EPSG:3857)");
  EXPECT_NEAR(web["transform"][1].get<double>(), 76.437, 1e-3);
  EXPECT_NEAR(web["transform"][0].get<double>(), (1068 / 1024.0 - 1) * 20037508.3428, 1e-2);
  EXPECT_NEAR(web["transform"][3].get<double>(), (1 - 722 / 1024.0) * 20037508.3428, 1e-2);
}

TEST_F(RealGisFilesTest, ReportedFilesKeepTheirPlaceAndTheirAlpha) {
  const auto probe = [&](const std::string& file, const std::string& cell) {
    return report("probe data/reported/level_10m.exr data/reported/" + file + " --at " +
                  cell)["layers"][1]["height_after"];
  };
  EXPECT_EQ(probe("premultiplied.exr", "5,5"), 60);
  EXPECT_EQ(probe("cropped_window.exr", "60,60"), 10);
  EXPECT_EQ(probe("cropped_window.exr", "10,10"), 110);

  build("data/reported/axes_in_km.nc");
  EXPECT_NEAR(infoByGdal("out.tif")["geoTransform"][1].get<double>(), 100, 1e-6);
  build("data/reported/world_file.png");
  EXPECT_EQ(infoByGdal("out.tif")["geoTransform"], json({500000, 10, 0, 5000000, 0, -10}));
  report("build data/reported/rounded_corners.tif -o t.asc");
  EXPECT_NE(readText(scratch / "t.asc").find("\ncellsize "), std::string::npos);

  // Only some releases of GDAL can place such a grid.
  const Outcome rotated = heightstack("build data/reported/rotated_pole.nc --crs EPSG:4326 -o out.tif");
  if (rotated.status == 0) {
    EXPECT_GT(infoByGdal("out.tif")["geoTransform"][3].get<double>(), 45);
  } else {
    EXPECT_NE(rotated.err.find("rotated pole"), std::string::npos) << rotated.err;
  }
}

TEST_F(RealGisFilesTest, TheAquifersHorizonsAreNotSummed) {
  const Outcome outcome = heightstack("build data/aquifer/horizons -o out.tif");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_NE(outcome.err.find("--blend"), std::string::npos) << outcome.err;
}

TEST_F(RealGisFilesTest, TheLosAngelesTilesMakeThePublishedMosaic) {
  const json info = report("info data/los_angeles/tiles");
  EXPECT_EQ(info["layers"].size(), 1);
  ASSERT_EQ(std::pair(info["width"], info["height"]), std::pair(json(381), json(381)));
  build("data/los_angeles/tiles");
  shell("gdal_translate -q -srcwin 10 10 361 361 out.tif middle.tif");
  EXPECT_TRUE(sameHeights(heightsByGdal("middle.tif"), heightsByGdal("data/los_angeles/published_mosaic.tif")));
}

TEST_F(RealGisFilesTest, TheGlacierHasItsPublishedVolume) {
  const std::vector<float> surface = heightsByGdal("data/glacier/1_surface.tif");
  const std::vector<float> bed = build("data/glacier --blend subtract");
  const json cell = report("info data/glacier")["cell_size"];
  double cubicMetres = 0;
  for (std::size_t i = 0; i < bed.size(); ++i)
    cubicMetres += (surface[i] - bed[i]) * cell[0].get<double>() * cell[1].get<double>();
  EXPECT_NEAR(cubicMetres / 1e9, 0.578, 0.00578);
}

TEST_F(RealGisFilesTest, TheAquiferIsALayerCakeThatItsLakeCutsInto) {
  std::vector<float> below = build("data/aquifer/horizons --layers 1");
  EXPECT_TRUE(sameHeights(below, heightsByGdal("data/aquifer/horizons/1_bottom_of_unit_4.tif")));
  for (int layers = 2; layers <= 5; ++layers) {
    const std::vector<float> above = build("data/aquifer/horizons --blend max --layers " + std::to_string(layers));
    EXPECT_TRUE(std::ranges::equal(below, above, [](float low, float high) { return std::isnan(low) || high >= low; }))
        << layers;
    EXPECT_FALSE(sameHeights(below, above)) << layers;
    below = above;
  }
  shell(
      "mv out.tif cake.tif && gdalwarp -q -overwrite -r average -t_srs \"$(gdalsrsinfo --single-line -o wkt2 "
      "cake.tif)\" -te 550200 "
      "385000 561400 395800 -ts 56 54 "
      "data/aquifer/horizons/5_land_surface.tif land.tif");
  const std::vector<float> land = heightsByGdal("land.tif");
  std::vector<float> gaps;
  for (std::size_t i = 0; i < land.size(); ++i) {
    if (!std::isnan(land[i] - below[i])) gaps.push_back(std::abs(land[i] - below[i]));
  }
  std::ranges::sort(gaps);
  EXPECT_LT(gaps.at(gaps.size() * 9 / 10), 0.3) << "the top is the land surface, as gdalwarp places it";

  const std::vector<float> cut = build("cake.tif data/aquifer/lake_depth.tif --blend subtract");
  double removed = 0;
  for (std::size_t i = 0; i < cut.size(); ++i) removed += std::isnan(cut[i]) ? 0 : (below[i] - cut[i]) * 200 * 200;
  const std::vector<float> depths = heightsByGdal("data/aquifer/lake_depth.tif");
  double lake = 0;
  for (const float depth : depths) lake += std::isnan(depth) ? 0 : depth * 5.48641 * 5.48641;
  EXPECT_NEAR(removed / lake, 1, 0.15) << "the lake is a dozen cells of this grid";
}

TEST_F(RealFilesTest, GreyPngSuiteFilesEqualStbImageAndTheRestAreReadOrNamedAsColour) {
  int grey = 0;
  for (const fs::path& file : fs::directory_iterator(scratch / "data/pngsuite")) {
    if (file.extension() != ".png") continue;
    const std::string failure =
        failureOf([&] { EXPECT_TRUE(planesOf(file)[0] == readPngFile(file).channel(0)) << file; });
    const char colourType = file.filename().string()[4];
    const bool isGrey = colourType == '0' || colourType == '4';
    EXPECT_TRUE(failure.empty() || (!isGrey && failure.contains("in colour"))) << failure;
    grey += isGrey ? 1 : 0;
  }
  EXPECT_GT(grey, 40);
}

TEST_F(RealFilesTest, TheGreyImagesLoadAsOneStack) {
  const json layers = report("probe data/single/png*.png data/single/*.r16 --at 0,0")["layers"];
  ASSERT_EQ(layers.size(), 4);
  double sum = readRaw<std::uint16_t>(scratch / "data/single/gameplay_256.r16")[0] * 512.0 / 65535;
  for (const char* name : {"png16_stride.png", "png8_urho3d.png", "png_rgb_gazebo_bowl.png"}) {
    const Image image = readPngFile(scratch / "data/single" / name);
    sum += image.samples[0] * 512.0 / ((1 << image.depth) - 1);
  }
  EXPECT_NEAR(layers[3]["height_after"].get<double>(), sum, 1e-3);
}

}  // namespace
}  // namespace heightstack::test
