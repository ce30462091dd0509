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

  /// Cuts the columns from `left` on out of the source.
  void writeTile(const std::string& name, int left, int width) const {
    shell(fmt::format("gdal_translate -q -srcwin {} 0 {} 40 source.tif {}", left, width, (scratch / name).string()));
  }
  /// Writes a raster in the source's place that holds other values.
  void writeOther(const std::string& name) const {
    shell("gdal_translate -q -ot Byte -scale 0 1000 1 9 source.tif " + (scratch / name).string());
  }
  void zip(const std::string& folder) const {
    shell(fmt::format("cd {0} && cmake -E tar cf ../{0}.zip --format=zip *", folder));
  }
  std::vector<std::string> notesOf(const std::string& input) const {
    return report("build " + input + " -o out.tif")["notes"];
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
                                      {"t.grd", "-of NWT_GRD"},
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

TEST_F(DownloadsTest, AProductGivesItsModelWhetherItIsPackedOrNot) {
  const std::vector<std::string> products[] = {
      {"aster/N45E015_dem.tif", "aster/N45E015_num.tif"},
      {"alos/N045E015_DSM.tif", "alos/N045E015_MSK.tif", "alos/N045E015_STK.tif"},
      {"arctic/10_27_v4.1_dem.tif", "arctic/10_27_v4.1_browse.tif", "arctic/10_27_v4.1_mad.tif"},
      {"gebco/gebco_2023_n50.nc", "gebco/gebco_2023_tid_n50.nc"},
      {"cop/DEM/DSM_N45_DEM.tif", "cop/AUXFILES/DSM_N45_HEM.tif", "cop/PREVIEW/DSM_N45_DEM_ABS_QL.tif"}};
  for (const std::vector<std::string>& files : products) {
    const std::string folder = files[0].substr(0, files[0].find('/'));
    writeTile(files[0], 0, 60);
    for (const std::string& file : std::span(files).subspan(1)) writeOther(file);
    zip(folder);
    EXPECT_TRUE(sameHeights(build(folder + ".zip"), expected)) << folder;
    EXPECT_TRUE(sameHeights(build(folder), expected)) << folder;
    EXPECT_THAT(notesOf(folder), ElementsAre(HasSubstr("quality layer"))) << folder;
  }
  shell("mv aster/N45E015_num.tif aster/other_num.tif");
  EXPECT_EQ(report("info aster")["layers"].size(), 2) << "no model has its name";
}

TEST_F(DownloadsTest, AnArchiveGivesItsOneKindOfModelOrThatWhichIsNamed) {
  writeTile("a/site_dtm.tif", 0, 60);
  writeOther("a/site_intensity.tif");
  zip("a");
  EXPECT_TRUE(sameHeights(build("a.zip"), expected));
  writeOther("a/site_dsm.tif");
  zip("a");
  EXPECT_THAT(refusalOf("build a.zip -o out.tif"), HasSubstr("--variable"));
  EXPECT_TRUE(sameHeights(build("a.zip --variable DTM"), expected));
}

TEST_F(DownloadsTest, AnArchiveMayHoldTextGridsButNoOtherArchives) {
  shell("mkdir text inner && gdal_translate -q -of AAIGrid source.tif text/dgm.txt && echo hello > text/readme.txt");
  zip("text");
  EXPECT_TRUE(sameHeights(build("text.zip"), expected));
  writeText(scratch / "points/a.xyz", "5 15 0\n15 15 7\n5 5 100\n");
  zip("points");
  shell("gzip -c points/a.xyz > inner/a.xyz.gz");
  for (const char* name : {"points.zip", "inner/a.xyz.gz"})
    EXPECT_TRUE(sameHeights(build(name), std::vector<float>{0, 7, 100, voidHeight})) << name;
  zip("inner");
  EXPECT_THAT(refusalOf("build inner.zip -o out.tif"), HasSubstr("a.xyz.gz; unpack it"));
}

TEST_F(DownloadsTest, TilesInSeveralSubfoldersAreOneLayer) {
  for (const auto& [name, left] : {std::pair("e0/a.tif", 0), {"e0/b.tif", 15}, {"e1/a.tif", 30}, {"e1/deep/b.tif", 45}})
    writeTile(std::string("tree/") + name, left, 15);
  writeText(scratch / "named.toml", "[[layer]]\nfile = \"tree\"\n");
  report("build tree -o saved.toml");
  for (const char* input : {"tree", "named.toml", "saved.toml"})
    EXPECT_TRUE(sameHeights(build(input), expected)) << input;
  EXPECT_EQ(report("info tree")["layers"][0]["name"], "tree");
  shell("mv tree/e0/a.tif tree/top.tif");
  EXPECT_TRUE(sameHeights(build("tree"), expected));
  EXPECT_THAT(notesOf("tree"), testing::IsEmpty());
}

TEST_F(DownloadsTest, AFolderWithItsOwnLayerGainsNoneFromProductsInSubfolders) {
  writeTile("in/dem.tif", 0, 60);
  writeTile("in/one/dem.tif", 0, 60);
  writeTile("in/tree/e0/a.tif", 0, 30);
  writeTile("in/tree/e1/a.tif", 30, 30);
  for (const char* kind : {"dem", "num"}) {
    writeTile(fmt::format("in/aster/w_{}.tif", kind), 0, 30);
    writeTile(fmt::format("in/aster/e_{}.tif", kind), 30, 30);
  }
  writeText(scratch / "in/z.zarr/.zgroup", "{}");
  EXPECT_TRUE(sameHeights(build("in"), expected));
  EXPECT_THAT(notesOf("in"), ElementsAre(HasSubstr("aster: it is passed over, since it holds more than"),
                                         HasSubstr("one: it is passed over, since it holds one heightmap"),
                                         HasSubstr("tree: it is passed over, since it holds no heightmap of its own"),
                                         HasSubstr("Zarr")));
  shell("rm -r in/*/");
  writeText(scratch / "in/old/broken.tif", "This is no TIFF.");
  EXPECT_TRUE(sameHeights(build("in"), expected));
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
    writeWebTile(fmt::format("suffix/3-{}-{}.terrarium.png", x, y), 10 * x + y);
    writeWebTile(fmt::format("dots/3.{}.{}.png", x, y), 10 * x + y);
    writeWebTile(fmt::format("labelled/3/{}/{}@2x.terrarium.png", x, y), 10 * x + y);
    writeWebTile(fmt::format("named/terrarium_3_{}_{}.png", x, y), 10 * x + y);
  }
  writeWebTile("nested/2/2/1.png", 200);
  shell("cmake -E tar cf nested.zip --format=zip nested");
  report("build nested --encoding terrarium -o saved.toml");
  for (const std::string input : {"nested", "nested/3", "nested/3/*/*", "flat", "flat/*", "named", "suffix", "suffix/*",
                                  "dots", "labelled", "nested.zip", "saved.toml"}) {
    const std::vector<float> heights = build(input + " --encoding terrarium");
    ASSERT_EQ(heights.size(), 512 * 512) << input;
    EXPECT_TRUE(sameHeights(std::vector<float>{heights[0], heights[511], heights[511 * 512], heights.back()},
                            std::vector<float>{42, 52, voidHeight, 53}))
        << input;
    const nlohmann::json transform = infoByGdal("out.tif")["geoTransform"];
    EXPECT_NEAR(transform[0].get<double>(), 0, 1e-6);
    EXPECT_NEAR(transform[3].get<double>(), 20037508.3428 / 2, 1e-3);
  }
  shell("touch nested/tilemapresource.xml && cmake -E tar cf northward.zip --format=zip nested");
  EXPECT_THAT(refusalOf("build northward.zip --encoding terrarium -o out.tif"), HasSubstr("unpack it"));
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
