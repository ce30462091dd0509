#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <numbers>
#include <numeric>

#include "tests/support/gdal_tools.hpp"
#include "tests/support/reference.hpp"

namespace heightstack::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::Each;
using testing::HasSubstr;
using testing::Not;

constexpr Point origin{500000, 4000000};

/// A slope, which both kinds of resampling reproduce.
double slope(Point place) { return 100 + (place.x - origin.x) / 10 + (origin.y - place.y) / 4; }

class GeoreferenceTest : public GdalTest {
 protected:
  void SetUp() override {
    GdalTest::SetUp();
    if (!IsSkipped()) writeGrid("base.tif", {{100, 80}, origin}, slope);
  }

  /// Every height of `out.tif` that is no void, and not on its rim, must be the slope's at its own place.
  int countOnSlope(const std::vector<float>& heights, double tolerance) const {
    const json info = infoByGdal("out.tif");
    const Affine transform{info["geoTransform"].get<std::array<double, 6>>()};
    const Size size{info["size"][0], info["size"][1]};
    const auto at = [&](int x, int y) { return heights[y * size.width + x]; };
    int count = 0;
    for (int y = 2; y < size.height - 2; ++y) {
      for (int x = 2; x < size.width - 2; ++x) {
        if (std::isnan(at(x - 2, y - 2) + at(x + 2, y - 2) + at(x - 2, y + 2) + at(x + 2, y + 2))) continue;
        count += std::abs(at(x, y) - slope(transform({x + 0.5, y + 0.5}))) <= tolerance ? 1 : -1'000'000;
      }
    }
    return count;
  }
};

TEST_F(GeoreferenceTest, WarpsLayersOfOtherSystemsAndCellSizesOntoTheBase) {
  writeGrid("flat.tif", {{100, 80}, origin}, [](Point /*place*/) { return 0; });
  writeGrid("wide.tif", {{300, 300}, {origin.x - 1000, origin.y + 1000}}, slope);
  for (const char* options : {"-t_srs EPSG:4326 -tr 0.0004 0.0004", "-t_srs EPSG:3857 -tr 3 3",
                              "-t_srs EPSG:32634 -tr 10 10", "-t_srs EPSG:3413 -tr 25 25"}) {
    shell(fmt::format("gdalwarp -q -overwrite -et 0 -r bilinear -dstnodata nan {} wide.tif layer.tif", options));
    EXPECT_EQ(countOnSlope(build("flat.tif layer.tif"), 0.25), 96 * 76) << options;
  }
}

TEST_F(GeoreferenceTest, AMaskKeepsItsPlaceOverABaseAtTheOrigin) {
  writeGrid("a.tif", {{60, 50}, {-5, 495}, 10, ""}, [](Point /*at*/) { return 100; });
  writeGrid("a_mask.tif", {{10, 10}, {195, 295}, 10, ""}, [](Point /*at*/) { return 1; });
  EXPECT_EQ(std::ranges::count(build("a.tif a_mask.tif"), 100), 100);
}

TEST_F(GeoreferenceTest, PutsSouthUpAndTurnedFilesTheRightWayUp) {
  writeGrid(
      "south.tif", {{100, 80}, origin}, [](Point p) { return slope({p.x, 2 * origin.y - 800 - p.y}); },
      "-a_ullr 500000 3999200 501000 4000000");
  EXPECT_TRUE(sameHeights(build("south.tif"), heightsByGdal("base.tif")));
  EXPECT_EQ(infoByGdal("out.tif")["geoTransform"], infoByGdal("base.tif")["geoTransform"]);

  const Affine turned{{origin.x, 8, 6, origin.y, 6, -8}};
  writeGrid(
      "turned.tif", {{100, 80}, {0, 0}, 1}, [&](Point cell) { return slope(turned({cell.x, -cell.y})); },
      "-co PROFILE=BASELINE");
  fs::remove(scratch / "turned.tif.aux.xml");
  writeText(scratch / "turned.tfw", "8\n6\n6\n-8\n500007\n3999999\n");
  EXPECT_GT(countOnSlope(build("turned.tif"), 1e-3), 6000);
}

TEST_F(GeoreferenceTest, ConvertsScalesOffsetsAndUnits) {
  writeGrid(
      "raw.tif", {{3, 1}, origin},
      [](Point p) { return std::array{-9999, 0, 1000}[static_cast<int>(p.x - origin.x) / 10]; },
      "-ot Int16 -a_nodata -9999");
  const auto withUnit = [&](const char* unit) {
    writeText(scratch / "raw.tif.aux.xml",
              fmt::format(R"(<PAMDataset><PAMRasterBand band="1"><UnitType>{}</UnitType></PAMRasterBand></PAMDataset>)",
                          unit));
    return build("raw.tif");
  };
  shell(
      "gdal_translate -q -a_scale 0.5 -a_offset -20 raw.tif scaled.tif && gdal_translate -q -a_srs EPSG:2229+6360 "
      "raw.tif survey_feet.tif");
  EXPECT_TRUE(sameHeights(build("scaled.tif"), std::vector{voidHeight, -20.0f, 480.0f}));
  EXPECT_TRUE(sameHeights(withUnit("feet above the sea"), std::vector{voidHeight, 0.0f, 304.8f}, 5e-5));
  EXPECT_TRUE(sameHeights(withUnit("kilometers"), std::vector{voidHeight, 0.0f, 1e6f}));
  EXPECT_TRUE(sameHeights(build("survey_feet.tif"), std::vector{voidHeight, 0.0f, 304.8006f}, 5e-5));
  shell("mv out.tif metres.tif");
  EXPECT_TRUE(sameHeights(build("metres.tif"), std::vector{voidHeight, 0.0f, 304.8006f}, 5e-5))
      << "not converted twice";
  EXPECT_THAT(report("info metres.tif")["vertical_datum"].get<std::string>(), HasSubstr("1988"));
}

TEST_F(GeoreferenceTest, MeasuresCellsOnTheGround) {
  const auto cellOf = [&](const GridFile& grid) {
    writeGrid("t.tif", grid, slope);
    const json cell = report("info t.tif")["cell_size"];
    return std::vector<float>{cell[0], cell[1]};
  };
  // A degree at latitude 60 is 55,800 m by 111,412 m.
  EXPECT_TRUE(sameHeights(cellOf({{2, 2}, {10, 60.001}, 0.001, "EPSG:4326"}), std::vector{55.8f, 111.412f}, 0.002));
  EXPECT_TRUE(sameHeights(cellOf({{2, 2}, {10, 60.001}, 0.001, ""}), std::vector{55.8f, 111.412f}, 0.002));
  EXPECT_TRUE(sameHeights(cellOf({{2, 2}, {0, 8399838}, 100, "EPSG:3857"}), std::vector{50.126f, 50.042f}, 0.002));
  EXPECT_TRUE(
      sameHeights(cellOf({{2, 2}, {6500000, 1850000}, 10, "EPSG:2229"}), std::vector{3.048006f, 3.048006f}, 1e-6));
  EXPECT_TRUE(sameHeights(cellOf({{2, 2}, {300000, 4000000}, 2}), std::vector{2.0f, 2.0f}));
}

TEST_F(GeoreferenceTest, ChoosesAnotherGrid) {
  writeGrid("fine.tif", {{200, 100}, {origin.x + 800, origin.y - 700}, 2}, slope);
  const std::string both = "base.tif fine.tif --blend replace ";
  EXPECT_THAT(heightstack("build -o out.tif " + both).err,
              HasSubstr("fine: it is shrunk 5.0-fold; --cell-size finest"));
  const std::pair<std::string, json> grids[] = {
      {"--bounds union", {120, 90, 500000, 4000000, 10}},
      {"--bounds intersection", {20, 10, 500800, 3999300, 10}},
      {"--bounds fine --cell-size finest", {200, 100, 500800, 3999300, 2}},
      {"--bounds 500100,3999500,500400,3999900", {30, 40, 500100, 3999900, 10}},
      {"--cell-size 25", {40, 32, 500000, 4000000, 25}},
      {"--size 250x200", {250, 200, 500000, 4000000, 4}}};
  for (const auto& [options, expected] : grids) {
    const std::vector<float> heights = build(both + options);
    const json info = infoByGdal("out.tif");
    EXPECT_EQ(json({info["size"][0], info["size"][1], info["geoTransform"][0], info["geoTransform"][3],
                    info["geoTransform"][1]}),
              expected)
        << options;
    EXPECT_GT(countOnSlope(heights, 0.26), 90) << options;
  }

  const json degrees = report("build -o degrees.tif base.tif --crs EPSG:4326");
  EXPECT_NEAR(degrees["cell_size"][0].get<double>(), 10, 1e-3);
  shell("gdalwarp -q -overwrite -r bilinear -t_srs EPSG:32633 degrees.tif out.tif");
  EXPECT_GT(countOnSlope(heightsByGdal("out.tif"), 0.5), 6000);
  for (const char* wrong :
       {"--crs nowhere", "--bounds nothing", "--extent 5", "--size 2x2 --cell-size 2", "--cell-size 1e-9"}) {
    EXPECT_EQ(heightstack("info base.tif " + std::string(wrong)).status, 2) << wrong;
  }
}

TEST_F(GeoreferenceTest, MeetsLongitudesAcrossTheirSeam) {
  const auto wave = [](Point p) { return 1000 * std::sin(p.x * std::numbers::pi / 180) + p.y; };
  writeGrid("centred.tif", {{360, 180}, {-180, 90}, 1, "EPSG:4326"}, wave);
  writeGrid("eastward.tif", {{360, 180}, {0, 90}, 1, "EPSG:4326"}, wave);
  EXPECT_TRUE(sameHeights(build("centred.tif eastward.tif --blend difference"), std::vector(360 * 180, 0.0f), 1e-3));
}

TEST_F(GeoreferenceTest, ChoosesGridsAtThePolesAndTheAntimeridian) {
  const auto level = [](Point /*place*/) { return 7; };
  writeGrid("globe.tif", {{360, 180}, {-180, 90}, 1, "EPSG:4326"}, level);
  writeGrid("pole.tif", {{100, 100}, {-50000, 50000}, 1000, "EPSG:3031"}, level);
  writeGrid("fiji.tif", {{120, 100}, {760000, 8150000}, 1000, "EPSG:32760"}, level);
  EXPECT_THAT(build("globe.tif --crs EPSG:3413 --bounds -2e6,-2e6,2e6,2e6 --size 200x200"), Each(7));
  EXPECT_NEAR(report("info globe.tif --crs EPSG:3031 --bounds -3e6,-3e6,3e6,3e6")["width"].get<double>(), 55, 2);
  EXPECT_THAT(heightstack("info globe.tif --crs EPSG:3031").err, HasSubstr("give --bounds"));
  EXPECT_EQ(report("info pole.tif --crs EPSG:4326")["transform"][0], -180);
  EXPECT_NEAR(report("info fiji.tif --crs EPSG:4326")["width"].get<double>(), 122, 3);
  EXPECT_EQ(report("info globe.tif fiji.tif --bounds fiji")["width"], 1);
  writeGrid("seam/east.tif", {{2, 1}, {179, -16}, 0.5, "EPSG:4326"}, [](Point p) { return p.x; });
  writeGrid("seam/west.tif", {{2, 1}, {-180, -16}, 0.5, "EPSG:4326"}, [](Point p) { return p.x; });
  EXPECT_THAT(build("seam"), testing::ElementsAre(179.25, 179.75, -179.75, -179.25));
  EXPECT_THAT(heightstack("info base.tif --bounds 15,45,16,46").err, HasSubstr("no layer lies within"));
}

TEST_F(GeoreferenceTest, TakesAMaskOfOnesAsItDoesOneOfGreys) {
  writeGrid("in/1.tif", {{2, 1}, origin}, [](Point /*place*/) { return 100; });
  writeGrid("in/2.tif", {{2, 1}, origin}, [](Point /*place*/) { return 10; });
  for (const int full : {1, 255}) {
    writeGrid("in/2_mask.tif", {{2, 1}, origin}, [=](Point p) { return p.x > origin.x + 10 ? full : 0; }, "-ot Byte");
    EXPECT_THAT(build("in"), testing::ElementsAre(100, 110)) << full;
  }
}

TEST_F(GeoreferenceTest, DifferenceLeavesNoElevationWhereASurveyHasAVoid) {
  writeGrid("later.tif", {{150, 100}, {origin.x + 203, origin.y - 1}, 7},
            [](Point p) { return std::hypot(p.x - 500600, p.y - 3999600) < 150 ? -32767 : slope(p) - 3; });
  const std::vector<float> change = build("base.tif later.tif --blend difference");
  const auto voids = std::ranges::count_if(change, [](float metres) { return std::isnan(metres); });
  EXPECT_NEAR(voids, 8000 - 80 * 70 + 707, 30);
  EXPECT_TRUE(std::ranges::none_of(change, [](float metres) { return std::abs(metres - 3) > 1.5; }));
  const std::string notes = heightstack("build base.tif later.tif --blend subtract -o out.tif").err;
  const std::vector<float> base = heightsByGdal("base.tif");
  const int untouched =
      std::inner_product(base.begin(), base.end(), heightsByGdal("out.tif").begin(), 0, std::plus(), std::equal_to());
  EXPECT_THAT(notes, HasSubstr(fmt::format("left {} cells untouched", untouched)));
}

TEST_F(GeoreferenceTest, RefusesASurfaceThatIsAddedButNotAThickness) {
  writeGrid("ice.tif", {{100, 80}, origin}, [](Point p) { return slope(p) / 10 - 10; });
  EXPECT_THAT(refusalOf("build base.tif base.tif -o out.tif"), HasSubstr("second surface"));
  EXPECT_THAT(heightstack("build base.tif ice.tif -o out.tif").err, Not(HasSubstr("note")));
}

TEST_F(GeoreferenceTest, RefusesALayerOutsideTheBaseUnlessBoundsAreGiven) {
  writeGrid("far.tif", {{10, 10}, {origin.x + 2000, origin.y}, 20}, slope);
  EXPECT_THAT(heightstack("info base.tif far.tif").err,
              AllOf(HasSubstr("far.tif: it lies wholly outside"), HasSubstr("--bounds")));
  EXPECT_EQ(report("info base.tif far.tif --bounds union")["width"], 220);
}

TEST_F(GeoreferenceTest, NeverShiftsOrMixesVerticalDatums) {
  shell(
      "gdal_translate -q -a_srs EPSG:32633+5773 base.tif egm96.tif && gdal_translate -q -a_srs EPSG:32633+3855 "
      "base.tif egm2008.tif");
  EXPECT_THAT(heightstack("info egm96.tif egm2008.tif --blend difference").err,
              AllOf(HasSubstr("egm2008.tif: "), HasSubstr("EGM96"), HasSubstr("EGM2008")));
  EXPECT_THAT(build("egm96.tif base.tif --blend difference"), Each(0));
  EXPECT_EQ(heightstack("info egm96.tif egm2008.tif").status, 0);
}

TEST_F(GeoreferenceTest, GeoreferencedTilesAreOneLayerInAFolderOrASubfolder) {
  shell(
      "mkdir -p in/1_dem && gdal_translate -q -srcwin 0 0 51 80 base.tif in/1_dem/w.tif && gdal_translate -q -of HFA "
      "-srcwin 50 0 50 41 base.tif in/1_dem/ne.img && "
      "gdal_translate -q -srcwin 50 40 50 40 -scale 0 1 -5 -3 -a_scale 0.5 -a_offset 2.5 base.tif in/1_dem/se.tif && "
      "mkdir in/old && cp base.tif in/old");
  for (const char* input : {"in", "in/1_dem"}) {
    EXPECT_EQ(report(std::string("info ") + input)["layers"][0]["name"], "1_dem") << input;
    EXPECT_TRUE(sameHeights(build(input), heightsByGdal("base.tif"), 1e-4)) << input;
  }
  EXPECT_THAT(heightstack("build in -o in/1_dem/out.tif").err, HasSubstr("next run"));
  EXPECT_THAT(heightstack("build in/1_dem/w.tif in/1_dem/se.tif -o out.tif").err, HasSubstr("name their folder"));
  shell(
      "mkdir in/two && cp in/1_dem/w.tif in/two && gdal_translate -q -srcwin 44 0 56 80 base.tif "
      "in/two/overlapping.tif");
  EXPECT_EQ(report("info in/two")["layers"].size(), 2);
  EXPECT_THAT(heightstack("build in -o out.tif").err, HasSubstr("two: it is passed over"));
  shell("mv in/two/w.tif in/two/t_x0_y0.tif && mv in/two/overlapping.tif in/two/t_x1_y0.tif");
  EXPECT_TRUE(sameHeights(build("in/two"), heightsByGdal("base.tif")));
  fs::resize_file(scratch / "in/1_dem/ne.img", 20);
  shell("cp base.tif in/0.tif");
  EXPECT_THAT(heightstack("info in").err, HasSubstr("ne.img: "));
}

TEST_F(GeoreferenceTest, GivesTheSameBitsWithAnyThreadsAndLayout) {
  shell("gdalwarp -q -t_srs EPSG:3857 -r bilinear base.tif layer.tif");
  const std::string stack = "base.tif layer.tif --blend max --cell-size 0.6 ";
  EXPECT_TRUE(sameHeights(build(stack + "--threads 1"), build(stack + "--layout array")));
}

}  // namespace
}  // namespace heightstack::test
