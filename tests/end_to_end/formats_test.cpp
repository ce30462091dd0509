#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "tests/support/gdal_tools.hpp"
#include "tests/support/reference.hpp"

namespace heightstack::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

/// Whole metres from 1 to 120, different in every direction, with one void.
double hills(Point place) {
  if (std::hypot(place.x - 500105, place.y - 3999945) < 1) return -9999;
  return 1 + std::round(30 * std::sin(place.x / 170) + 29 * std::cos(place.y / 90) + 60);
}

class FormatsTest : public GdalTest {
 protected:
  void SetUp() override {
    GdalTest::SetUp();
    if (!IsSkipped()) writeGrid("source.tif", {{301, 277}, {500000, 4000000}}, hills, "-a_nodata -9999");
  }

  void expectAsGdalReadsIt(const std::string& name) const {
    SCOPED_TRACE(name);
    EXPECT_TRUE(sameHeights(build("'" + name + "'"), heightsByGdal(name)));
    EXPECT_EQ(infoByGdal("out.tif")["geoTransform"], infoByGdal(name)["geoTransform"]);
  }

  void expectTruncationIsNoticed(const std::string& name) const {
    fs::resize_file(scratch / name, fs::file_size(scratch / name) / 2);
    const Outcome outcome = heightstack("build -o out.tif --range 0,255 " + name);
    EXPECT_EQ(outcome.status, 1) << name;
    EXPECT_THAT(outcome.err, AllOf(HasSubstr(name + ": "), HasSubstr("truncated")));
  }
};

TEST_F(FormatsTest, ReadsEveryKindOfGeoTiff) {
  for (const char* options :
       {"-ot Byte -a_nodata 0 -co COMPRESS=DEFLATE -co PREDICTOR=2",
        "-ot UInt16 -a_nodata 0 -co COMPRESS=DEFLATE -co PREDICTOR=2 -co TILED=YES",
        "-ot Int16 -co COMPRESS=LZW -co PREDICTOR=2", "-ot Int16 -co ENDIANNESS=BIG -co COMPRESS=DEFLATE",
        "-ot Int32 -co COMPRESS=DEFLATE -co PREDICTOR=2 -co BLOCKYSIZE=277",
        "-ot UInt32 -a_nodata 0 -co COMPRESS=PACKBITS",
        "-co COMPRESS=DEFLATE -co PREDICTOR=3 -co TILED=YES -co BLOCKXSIZE=48 -co BLOCKYSIZE=80",
        "-ot Float64 -co COMPRESS=DEFLATE -co PREDICTOR=3 -co BIGTIFF=YES", "-of COG -co COMPRESS=ZSTD",
        "-co COMPRESS=LERC", "-co NBITS=16 -a_nodata 60", "-ot UInt16 -co NBITS=12 -a_nodata 0",
        "-b 1 -b 1 -co INTERLEAVE=BAND -co COMPRESS=DEFLATE", "-b 1 -b 1 -b 1", "-co PROFILE=BASELINE -co TFW=YES"}) {
    SCOPED_TRACE(options);
    if (std::string_view(options).starts_with("-co NBITS=16")) {
      shell("gdal_translate -q -ot Byte -a_nodata none source.tif bytes.tif && gdal_translate -q -ot Float32 " +
            std::string(options) + " bytes.tif t.tif");
    } else {
      shell(fmt::format("gdal_translate -q {} source.tif t.tif", options));
    }
    expectAsGdalReadsIt("t.tif");
  }
}

TEST_F(FormatsTest, HonoursMasksAlphaAndSparseBlocks) {
  const std::vector<float> expected = heightsByGdal("source.tif");
  shell(
      "gdal_translate -q --config GDAL_TIFF_INTERNAL_MASK YES -ot Byte -a_nodata none -mask mask,1 source.tif "
      "masked.tif");
  shell("gdalwarp -q -ot Byte -dstalpha -dstnodata none source.tif alpha.tif");
  EXPECT_TRUE(sameHeights(build("masked.tif"), expected));
  EXPECT_TRUE(sameHeights(build("alpha.tif"), expected));
  shell("gdal_translate -q -srcwin -600 0 901 277 -co TILED=YES -co SPARSE_OK=YES source.tif sparse.tif");
  expectAsGdalReadsIt("sparse.tif");
}

TEST_F(FormatsTest, ReadsTheFormatsOfGdalAndNoticesWhenTheyAreCutShort) {
  const std::pair<std::string, std::string> formats[] = {{"t.asc", "-of AAIGrid"},
                                                         {"t.BIL", "-of EHdr -ot Int16"},
                                                         {"t.flt", "-of EHdr"},
                                                         {"envi.img", "-of ENVI"},
                                                         {"t.img", "-of HFA"},
                                                         {"text.grd", "-of GSAG"},
                                                         {"six.grd", "-of GSBG"},
                                                         {"seven.grd", "-of GS7BG"},
                                                         {"t.nc", "-of netCDF -co FORMAT=NC4"},
                                                         {"classic.nc", "-of netCDF -co FORMAT=NC"},
                                                         {"t.tif", "-co TILED=YES -co COMPRESS=DEFLATE"}};
  const std::vector<float> expected = heightsByGdal("source.tif");
  for (const auto& [name, options] : formats) {
    shell(fmt::format("rm -f t.*; gdal_translate -q {} source.tif {}", options, name));
    EXPECT_TRUE(sameHeights(build(name), expected)) << name;
    EXPECT_EQ(infoByGdal("out.tif")["geoTransform"], infoByGdal("source.tif")["geoTransform"]) << name;
    expectTruncationIsNoticed(name);
  }
}

TEST_F(FormatsTest, ReadsDtedHgtAndVrt) {
  shell(
      "gdal_translate -q -ot Int16 -a_srs EPSG:4326 -a_nodata -32767 -outsize 121 121 -a_ullr 9.995833333333 "
      "46.004166666667 11.004166666667 44.995833333333 source.tif dted.tif");
  shell("gdal_translate -q -of DTED dted.tif t.dt0");
  expectAsGdalReadsIt("t.dt0");
  std::vector<std::uint16_t> srtm(1201 * 1201, 0x3412);
  srtm[1] = 0x0080;
  writeRaw(scratch / "s01w002.HGT", srtm);
  const std::vector<float> heights = build("s01w002.HGT");
  EXPECT_TRUE(sameHeights(std::span(heights).first(2), std::vector<float>{0x1234, voidHeight}));
  EXPECT_EQ(infoByGdal("out.tif")["cornerCoordinates"], infoByGdal("s01w002.HGT")["cornerCoordinates"]);
  EXPECT_THAT(shell("gdalsrsinfo -o epsg out.tif"), HasSubstr("EPSG:4326"));
  EXPECT_EQ(report("info out.tif s01w002.HGT")["layers"][1]["resampling"], "none");
  shell("mv s01w002.HGT renamed.hgt; mkdir other && gdalbuildvrt -q other/t.vrt source.tif");
  EXPECT_THAT(heightstack("info renamed.hgt").err, HasSubstr("N44W072"));
  expectAsGdalReadsIt("other/t.vrt");
  EXPECT_THAT(heightstack("build other -o source.tif").err, HasSubstr("one of the inputs"));
  shell("gdal_translate -q -of VRT other/t.vrt outer.vrt && gdalbuildvrt -q outermost.vrt outer.vrt");
  EXPECT_THAT(heightstack("build outermost.vrt -o source.tif").err, HasSubstr("one of the inputs"));
  shell("rm source.tif");
  EXPECT_THAT(heightstack("info other/t.vrt").err, HasSubstr("missing"));
}

TEST_F(FormatsTest, ReadsVrtsOfEveryKindAsGdalDoes) {
  shell(
      "gdal_translate -q -ot Int16 -srcwin 0 0 200 200 source.tif a.tif && gdal_translate -q -ot Int16 -scale 0 1 5 6 "
      "-srcwin 100 90 201 187 source.tif b.tif");
  for (const char* make :
       {"gdalbuildvrt -q t.vrt a.tif b.tif", "gdalbuildvrt -q -srcnodata 60 t.vrt a.tif b.tif",
        "gdalbuildvrt -q -tr 20 20 t.vrt b.tif a.tif",
        "gdalbuildvrt -q -te 500300 3998000 502000 3999500 t.vrt b.tif a.tif",
        "gdal_translate -q -scale 0 1 0 2 source.tif t.vrt", "gdal_translate -q -a_nodata 60 -ot Byte source.tif t.vrt",
        "gdalwarp -q -t_srs EPSG:32634 source.tif t.vrt"}) {
    shell(std::string("rm -f t.vrt && ") + make);
    std::vector<float> expected = heightsByGdal("t.vrt");
    std::ranges::replace(expected, -9999, voidHeight);
    EXPECT_TRUE(sameHeights(build("t.vrt"), expected)) << make;
  }
}

TEST_F(FormatsTest, ReadsThePicturesThatGdalWrites) {
  shell("gdal_translate -q -ot Byte -a_nodata none source.tif bytes.tif");
  for (const std::string name : {"t.bmp", "t.pgm"}) {
    shell("gdal_translate -q bytes.tif " + name);
    EXPECT_TRUE(sameHeights(build(name + " --range 0,255"), heightsByGdal("bytes.tif"))) << name;
    expectTruncationIsNoticed(name);
  }
}

TEST_F(FormatsTest, ChoosesAmongNetCdfVariables) {
  shell("gdal_translate -q -of netCDF -b 1 -b 1 -scale_2 0 1 0 2 source.tif two.nc");
  const double highest = report("info two.nc")["layers"][0]["max_height"];
  EXPECT_EQ(report("info two.nc --variable Band2")["layers"][0]["max_height"], 2 * highest);
  EXPECT_THAT(heightstack("info two.nc --variable bed").err, HasSubstr("Band1, Band2; choose one with --variable"));
}

TEST_F(FormatsTest, PlacesNetCdfByItsAxesWhateverTheirNamesAndOrder) {
  const auto write = [&](const char* slow, const char* slowValues, const char* fast, const char* fastValues) {
    const auto array = [](const char* name, const char* dimensions, const char* values) {
      return fmt::format(R"(<Array name="{}"><DataType>Float64</DataType>{}<InlineValues>{}</InlineValues></Array>)",
                         name, dimensions, values);
    };
    const auto dimension = [](const char* name, int size) {
      return fmt::format(R"(<Dimension name="{0}" size="{1}" indexingVariable="{0}"/>)", name, size);
    };
    const auto reference = [](const char* name) { return fmt::format(R"(<DimensionRef ref="{}"/>)", name); };
    writeText(scratch / "axes.vrt", R"(<VRTDataset><Group name="/">)" + dimension(slow, 2) + dimension(fast, 3) +
                                        array(slow, reference(slow).c_str(), slowValues) +
                                        array(fast, reference(fast).c_str(), fastValues) +
                                        array("z", (reference(slow) + reference(fast)).c_str(), "11 12 13 14 15 16") +
                                        "</Group></VRTDataset>");
    shell("rm -f t.nc && gdalmdimtranslate -q axes.vrt t.nc");
  };
  write("northing", "115 105", "easting", "5 15 25");
  EXPECT_THAT(build("t.nc"), ElementsAre(11, 12, 13, 14, 15, 16));
  EXPECT_EQ(infoByGdal("out.tif")["geoTransform"], json({0, 10, 0, 120, 0, -10}));
  write("y", "105 115", "x", "5 15 25");
  EXPECT_THAT(build("t.nc"), ElementsAre(14, 15, 16, 11, 12, 13));
  write("x", "5 15", "y", "105 115 125");
  EXPECT_THAT(build("t.nc"), ElementsAre(13, 16, 12, 15, 11, 14));
  write("y", "105 115", "x", "5 15 45");
  EXPECT_THAT(heightstack("info t.nc").err, HasSubstr("not evenly spaced"));
}

TEST_F(FormatsTest, LeavesOtherFilesCompanionsAlone) {
  shell("gdal_translate -q -of AAIGrid source.tif k.grd && echo '{\"licence\": 1}' | tee t.tif.json >t.png.json");
  const std::string projection = readText(scratch / "k.prj");
  EXPECT_THAT(heightstack("build k.grd --crs EPSG:4326 -o k.asc").err, HasSubstr("k.prj"));
  EXPECT_EQ(readText(scratch / "k.prj"), projection);
  EXPECT_THAT(heightstack("build source.tif -o t.png").err, HasSubstr("move that away"));
  report("build source.tif -o t.tif");
  EXPECT_EQ(report("info t.tif*")["layers"].size(), 1);
  EXPECT_TRUE(exists(scratch / "t.tif.json"));
}

TEST_F(FormatsTest, GoesByContentsAndPassesOverWhatIsNoLayer) {
  shell(
      "mkdir in && gdal_translate -q -of AAIGrid source.tif 'in/höhe 山.grd' && cd in && gdalbuildvrt -q all.vrt *.grd "
      "&& "
      "touch Thumbs.db ._x.tif x.ovr && ln -s ../source.tif z.PNG");
  const json layers = report("info in")["layers"];
  ASSERT_EQ(layers.size(), 2);
  EXPECT_EQ(layers[0]["format"], "Esri ASCII");
  EXPECT_EQ(layers[1]["format"], "GeoTIFF");
}

TEST_F(FormatsTest, WritesTifAndAscThatGdalPlaces) {
  for (const std::string name : {"t.tif", "t.asc"}) {
    writeText(scratch / (name + ".aux.xml"), "<PAMDataset><GeoTransform>0,1,0,0,0,-1</GeoTransform></PAMDataset>");
    report("build source.tif -o " + name);
    EXPECT_TRUE(sameHeights(heightsByGdal(name), heightsByGdal("source.tif"))) << name;
    EXPECT_EQ(infoByGdal(name)["geoTransform"], json({500000, 10, 0, 4000000, 0, -10})) << name;
    EXPECT_THAT(shell("gdalsrsinfo -o epsg " + name), HasSubstr("EPSG:32633")) << name;
  }
}

TEST_F(FormatsTest, EveryOutputReadsBackInItsPlace) {
  shell("gdalwarp -q -t_srs EPSG:4326+5773 -novshift -ts 90 70 -te 15.005 36.125 15.03 36.14 source.tif degrees.tif");
  const json original = report("info degrees.tif");
  for (const std::string name : {"t.tif", "t.asc", "t.r32", "t.png"}) {
    report("build degrees.tif -o " + name);
    const json back = report("build -o out.tif --blend difference degrees.tif " + name);
    EXPECT_NEAR(back["min_height"].get<double>(), 0, name == "t.png" ? 1e-3 : 0) << name;
    EXPECT_NEAR(back["max_height"].get<double>(), 0, name == "t.png" ? 1e-3 : 0) << name;
    const json info = report("info " + name);
    EXPECT_NEAR(info["cell_size"][0].get<double>(), original["cell_size"][0].get<double>(), 1e-6) << name;
    EXPECT_THAT(info["vertical_datum"].get<std::string>(), HasSubstr("EGM96")) << name;
  }
}

TEST_F(FormatsTest, AnImageWrittenAsTifOrAscKeepsItsMetres) {
  writeRaw<std::uint8_t>(scratch / "in.raw", {0, 51, 102, 255});
  for (const std::string name : {"t.tif", "t.asc"}) {
    report("build in.raw --range 0,1 --extent 0.05 -o " + name);
    EXPECT_TRUE(sameHeights(build(name), std::vector{0.0f, 0.2f, 0.4f, 1.0f}, 1e-6)) << name;
    EXPECT_EQ(report("info " + name)["cell_size"], json({0.05, 0.05})) << name;
  }
}

TEST_F(FormatsTest, PlainTiffsAreImagesUnlessTheyAreSigned) {
  writePngFile(scratch / "t.png", {{2, 1}, 16, 3, {0, 0, 0, 65535, 65535, 65535}});
  shell(
      "export GDAL_PAM_ENABLED=NO; gdal_translate -q -co PHOTOMETRIC=RGB t.png rgb.tif && gdal_translate -q -b 1 -co "
      "PHOTOMETRIC=MINISWHITE t.png white.tif && "
      "gdal_translate -q -b 1 -ot Int16 t.png signed.tif && gdal_translate -q -b 1 -ot Float32 -scale 0 65535 0 0.5 "
      "t.png floats.tif");
  EXPECT_THAT(build("rgb.tif"), ElementsAre(0, 512));
  EXPECT_THAT(build("white.tif"), ElementsAre(512, 0));
  EXPECT_THAT(build("signed.tif"), ElementsAre(0, 32767));
  EXPECT_THAT(build("floats.tif"), ElementsAre(0, 256));
}

TEST(WithoutGdalTest, NamesWhatItCannotRead) {
  const Scratch scratch;
  fs::copy_file(programPath(), scratch / "alone/bin/heightstack");
  writeText(scratch / "t.img", "EHFA_HEADER_TAG");
  const Outcome outcome = runShell(fmt::format("cd {} && alone/bin/heightstack info t.img", scratch.path().string()));
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("t.img: cannot read ERDAS Imagine"), HasSubstr("GDAL")));
}

}  // namespace
}  // namespace heightstack::test
