// Elevation data as it is downloaded: in other formats, in archives, and as tiles.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "tests/support/gdal_tools.hpp"
#include "tests/support/reference.hpp"

namespace heightstack::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

class DownloadsTest : public GdalTest {
 protected:
  void SetUp() override {
    GdalTest::SetUp();
    if (IsSkipped()) return;
    writeGrid("source.tif", {{60, 40}, {500'000, 4'000'000}},
              [](Point at) { return (at.x - 500'000) / 5 + (4'000'000 - at.y) * 2; });
    expected = heightsByGdal("source.tif");
  }

  /// A Terrarium tile whose every pixel is this high.
  void writeWebTile(const std::string& name, int metres, int side = 256) const {
    Image tile = Image::of({side, side}, 8, [](int, int) { return 0; }, 3);
    for (std::size_t i = 0; i < tile.samples.size(); i += 3) {
      tile.samples[i] = 128;
      tile.samples[i + 1] = metres;
    }
    writePngFile(scratch / name, tile);
  }

  std::vector<float> expected;
};

TEST_F(DownloadsTest, ReadsTheOtherFormatsOfGdalByNameAndInAFolder) {
  for (const auto& [name, options] : {std::pair("t.xyz", ""),
                                      {"t.gpkg", ""},
                                      {"t.bag", "-of BAG"},
                                      {"t.jp2", "-ot Int16 -co REVERSIBLE=YES -co QUALITY=100"},
                                      {"t.bt", ""},
                                      {"t.sdat", "-of SAGA"},
                                      {"t.cub", "-of ISIS3"},
                                      {"t.rst", "-of RST"},
                                      {"t.grd", "-of RRASTER"},
                                      {"t.raw", "-of ENVI"},
                                      {"t.ter", "-of Terragen -co MINUSERPIXELVALUE=0 -co MAXUSERPIXELVALUE=1000"}}) {
    SCOPED_TRACE(name);
    shell(fmt::format("rm -rf in && mkdir in && GDAL_PAM_ENABLED=NO gdal_translate -q {} source.tif in/{}", options,
                      name));
    const std::string before = shell("ls -A in");
    EXPECT_TRUE(sameHeights(build(std::string("in/") + name), expected, 0.02));
    EXPECT_TRUE(sameHeights(build("in"), expected, 0.02));
    EXPECT_EQ(shell("ls -A in"), before);
  }
}

TEST_F(DownloadsTest, AnArchiveGivesItsModelAndNotWhatComesWithIt) {
  shell(
      "mkdir a && cp source.tif a/X_dem.tif && cp source.tif a/X_num.tif && echo hello > a/readme.txt && "
      "gdal_translate -q -ot Byte source.tif a/browse.jpg && cmake -E tar cf one.zip --format=zip a && tar czf "
      "one.tar.gz a && "
      "gdal_translate -q source.tif grid.asc && gzip grid.asc && gzip -k source.tif");
  for (const char* name : {"one.zip", "one.tar.gz", "grid.asc.gz", "source.tif.gz"}) {
    EXPECT_TRUE(sameHeights(build(name), expected)) << name;
    EXPECT_THAT(report(std::string("info ") + name)["crs"].get<std::string>(), HasSubstr("33N")) << name;
  }
  fs::resize_file(scratch / "one.zip", fs::file_size(scratch / "one.zip") / 2);
  EXPECT_THAT(refusalOf("build one.zip -o out.tif"), HasSubstr("truncated"));
}

TEST_F(DownloadsTest, AnArchiveOfTilesIsJoinedAndOneOfLayersNeedsAChoice) {
  shell(
      "gdal_translate -q -srcwin 0 0 30 40 source.tif w.tif && gdal_translate -q -srcwin 30 0 30 40 source.tif e.tif "
      "&& "
      "gdal_translate -q -scale 0 1 5 6 source.tif dsm.tif && cmake -E tar cf tiles.zip --format=zip w.tif e.tif && "
      "cmake -E tar cf layers.zip --format=zip source.tif dsm.tif");
  EXPECT_TRUE(sameHeights(build("tiles.zip"), expected));
  EXPECT_THAT(refusalOf("build layers.zip -o out.tif"), HasSubstr("(dsm.tif, source.tif); choose one with --variable"));
  EXPECT_TRUE(sameHeights(build("layers.zip --variable source"), expected));
}

TEST_F(DownloadsTest, AFolderNamesWhatItPassesOverThatMayBeAModel) {
  writeText(scratch / "outline.geojson", R"({"type": "Point", "coordinates": [1, 2]})");
  writeText(scratch / "in/readme.txt", "These heights were surveyed in the spring, and are in metres above the sea.");
  shell(
      "mkdir -p in/old/DEM && cp source.tif in/ && cp source.tif in/old/DEM && cmake -E tar cf in/download.zip "
      "--format=zip source.tif && "
      "ogr2ogr in/outline.gpkg outline.geojson && gdal_translate -q -of AAIGrid source.tif in/grid.txt && cp "
      "source.tif in/model.dat");
  const nlohmann::json built = report("build in -o out.tif");
  EXPECT_TRUE(sameHeights(heightsByGdal("out.tif"), expected));
  EXPECT_THAT(
      built["notes"].get<std::vector<std::string>>(),
      testing::UnorderedElementsAre(HasSubstr("in/old: "), HasSubstr("download.zip: "), HasSubstr("outline.gpkg: "),
                                    HasSubstr("grid.txt: "), HasSubstr("model.dat: ")));
  EXPECT_TRUE(sameHeights(build("in/grid.txt"), expected));
  EXPECT_THAT(refusalOf("build in/outline.gpkg -o out.tif"),
              testing::AllOf(HasSubstr("vectors"), testing::Not(HasSubstr("damaged"))));
}

TEST_F(DownloadsTest, WebTilesAreJoinedAtTheirDeepestZoomHoweverTheyAreNamed) {
  for (const auto& [x, y] : {std::pair(4, 2), {5, 2}, {5, 3}}) {
    writeWebTile(fmt::format("nested/3/{}/{}.png", x, y), 10 * x + y);
    writeWebTile(fmt::format("flat/3-{}-{}.png", x, y), 10 * x + y);
    writeWebTile(fmt::format("named/terrarium_3_{}_{}.png", x, y), 10 * x + y);
  }
  writeWebTile("nested/2/2/1.png", 200);
  report("build nested --encoding terrarium -o saved.toml");
  for (const std::string input : {"nested", "nested/3", "nested/3/*/*", "flat", "flat/*", "named", "saved.toml"}) {
    const std::vector<float> heights = build(input + " --encoding terrarium");
    ASSERT_EQ(heights.size(), 512 * 512) << input;
    EXPECT_TRUE(sameHeights(std::vector<float>{heights[0], heights[511], heights[511 * 512], heights.back()},
                            std::vector<float>{42, 52, voidHeight, 53}))
        << input;
    const nlohmann::json transform = infoByGdal("out.tif")["geoTransform"];
    EXPECT_NEAR(transform[0].get<double>(), 0, 1e-6);
    EXPECT_NEAR(transform[3].get<double>(), 20037508.3428 / 2, 1e-3);
  }
}

TEST_F(DownloadsTest, AStrayWebTileIsNotAddedToTheOthers) {
  for (const char* name : {"in/3-4-2.png", "in/3-5-2.png", "in/preview.png"}) writeWebTile(name, 100);
  EXPECT_THAT(refusalOf("build in --encoding terrarium -o t.tif"), testing::HasSubstr("--blend"));
}

TEST_F(DownloadsTest, HeightmapsThatAreOnlyNamedLikeWebTilesAreSummed) {
  for (const char* name : {"in/10-12-23.png", "in/10-12-24.png"})
    writePngFile(scratch / name, Image::of({33, 33}, 8, [](int, int) { return 255; }));
  EXPECT_THAT(build("in"), Each(1024));
}

TEST_F(DownloadsTest, TilesWithFewerColumnsNearerThePoleAreJoinedOnTheFinerCells) {
  // Like DTED, each tile has samples on all four of its edges.
  const auto plane = [](Point at) { return 1000 * (at.x - 8) + 100 * (at.y - 49); };
  for (const auto& [south, steps] : {std::pair(49, 60), {50, 30}}) {
    for (const int west : {8, 9}) {
      std::string text = fmt::format("ncols {}\nnrows 61\nxllcenter {}\nyllcenter {}\ndx {}\ndy {}\n", steps + 1, west,
                                     south, 1.0 / steps, 1.0 / 60);
      for (int i = 0; i < 61 * (steps + 1); ++i) {
        const auto [y, x] = std::div(i, steps + 1);
        text += fmt::format("{:.4f} ", plane({west + 1.0 * x / steps, south + 1 - y / 60.0}));
      }
      writeText(scratch / "t.asc", text);
      shell(fmt::format("mkdir -p in && gdal_translate -q -a_srs EPSG:4326 t.asc in/{}_{}.tif", 99 - south, west));
    }
  }
  std::vector<float> whole;
  for (int i = 0; i < 121 * 121; ++i) {
    const auto [y, x] = std::div(i, 121);
    whole.push_back(static_cast<float>(plane({8 + x / 60.0, 51 - y / 60.0})));
  }
  EXPECT_TRUE(sameHeights(build("in"), whole, 0.02));
}

}  // namespace
}  // namespace heightstack::test
