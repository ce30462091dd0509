// What files mean by their units, depths, alpha, fill values, world files and byte order.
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
using testing::FloatNear;
using testing::HasSubstr;

class ConventionsTest : public GdalTest {
 protected:
  void writeLevel(const std::string& name, double value, const std::string& crs = "EPSG:32633",
                  const std::string& options = "") const {
    writeGrid(name, {{4, 3}, {500'000, 4'000'000}, 10, crs}, [=](Point /*at*/) { return value; }, options);
  }
  static constexpr const char* statePlane = "EPSG:2229";
  static constexpr float surveyFeet = 1200.0f / 3937;
};

TEST_F(ConventionsTest, AProjectionInFeetHasHeightsInFeetUnlessAUnitIsStated) {
  writeLevel("feet.tif", 1000, statePlane);
  EXPECT_THAT(build("feet.tif"), Each(FloatNear(1000 * surveyFeet, 1e-3)));
  EXPECT_THAT(build("feet.tif --unit m"), Each(1000));
  writeLevel("metres.tif", 1000);
  EXPECT_THAT(build("metres.tif --unit feet"), Each(FloatNear(304.8, 1e-3)));
  writeLevel("whole.tif", 1000, statePlane, "-ot Int16");
  EXPECT_THAT(build("whole.tif"), Each(FloatNear(1000 * surveyFeet, 1e-3)));
  writeLevel("bare.tif", 1000, "");
  EXPECT_THAT(build(std::string("bare.tif --crs ") + statePlane), Each(FloatNear(1000 * surveyFeet, 1e-3)));
}

TEST_F(ConventionsTest, WhatIsWrittenInAProjectionInFeetReadsBackInMetres) {
  writeLevel("feet.tif", 1000, statePlane);
  for (const std::string name : {"t.asc", "t.r32", "t.exr", "t.png", "t.tif"}) {
    report("build feet.tif -o " + name);
    EXPECT_THAT(build(name), Each(FloatNear(1000 * surveyFeet, 1e-3))) << name;
  }
  EXPECT_EQ(infoByGdal("t.asc")["bands"][0]["unit"], "metre");
}

TEST_F(ConventionsTest, MasksAndFactorsHaveNoUnit) {
  writeLevel("in/1.tif", 1000, statePlane);
  writeLevel("in/2.tif", 2, statePlane);
  writeLevel("in/2_mask.tif", 1, statePlane);
  EXPECT_THAT(build("in --blend multiply"), Each(FloatNear(2000 * surveyFeet, 1e-3)));
}

TEST_F(ConventionsTest, AVrtHasTheUnitOfItsSources) {
  writeLevel("feet.tif", 1000, statePlane);
  writeLevel("metres.tif", 1000);
  shell(
      "gdalwarp -q -of VRT -t_srs EPSG:32611 -dstnodata -9999 feet.tif warped.vrt && gdalbuildvrt -q outer.vrt "
      "warped.vrt && "
      "gdal_translate -q -of VRT -a_srs EPSG:32633 -scale 0 1 0 0.25 feet.tif scaled.vrt && "
      "gdal_translate -q -a_srs EPSG:32633+6360 metres.tif stated.tif && gdalbuildvrt -q -allow_projection_difference "
      "mixed.vrt metres.tif stated.tif");
  EXPECT_NEAR(report("build outer.vrt -o out.tif")["max_height"].get<double>(), 1000 * surveyFeet, 1e-3);
  EXPECT_THAT(build("scaled.vrt"), Each(250));
  EXPECT_THAT(refusalOf("build mixed.vrt -o out.tif"), HasSubstr("different units"));
}

TEST_F(ConventionsTest, DepthsLieBelowZeroExceptWhereTheyAreSubtracted) {
  writeLevel("depths.tif", 12, "EPSG:32633+5715");
  writeLevel("lake.tif", 100);
  EXPECT_THAT(build("depths.tif"), Each(-12));
  shell("mv out.tif heights.tif");
  EXPECT_THAT(build("heights.tif"), Each(-12)) << "the output must not be labelled as depths";
  EXPECT_THAT(build("lake.tif depths.tif --blend subtract"), Each(88));
  EXPECT_THAT(build("lake.tif depths.tif --blend min"), Each(-12));
  EXPECT_THAT(build("depths.tif --positive up"), Each(12));
  EXPECT_THAT(build("lake.tif --positive down"), Each(-100));
}

TEST_F(ConventionsTest, AlphaIsOpaqueAtWhicheverValueTheFileUses) {
  writeLevel("base.tif", 10);
  writeGrid("values.tif", {{4, 3}, {500'000, 4'000'000}}, [](Point /*at*/) { return 400; });
  for (const auto& [type, opaque] : {std::pair("UInt16", 255),
                                     {"UInt16", 65535},
                                     {"Int16", 255},
                                     {"Int16", 32767},
                                     {"Int32", 255},
                                     {"UInt32", 65535},
                                     {"Float32", 255},
                                     {"Float32", 1},
                                     {"Int16", 1}}) {
    SCOPED_TRACE(fmt::format("{} {}", type, opaque));
    const int part = opaque / 5;
    const std::array alpha{0, part, opaque, opaque};
    writeGrid("alpha.tif", {{4, 3}, {500'000, 4'000'000}},
              [&](Point at) { return alpha[static_cast<int>(at.x - 500'000) / 10]; });
    shell(
        fmt::format("gdalbuildvrt -q -separate both.vrt values.tif alpha.tif && gdal_translate -q -ot {} -colorinterp "
                    "gray,alpha both.vrt t.tif",
                    type));
    const std::vector<float> added = build("base.tif t.tif --blend add");
    EXPECT_THAT(std::span(added).first(4), ElementsAre(10, FloatNear(10 + 400.0f * part / opaque, 1e-2), 410, 410));
    const std::vector<float> alone = build("t.tif");
    EXPECT_TRUE(std::isnan(alone[0]));
    EXPECT_TRUE(alone[2] == 400 && (part == 0 || alone[1] == 400)) << "an elevation is never taken in part";
  }
}

TEST_F(ConventionsTest, ARepeatedValueFarBeyondAllOthersIsAVoid) {
  const auto voidsWith = [&](double fill, int count, double ground, const std::string& type) {
    writeGrid(
        "t.tif", {{40, 600}, {0, 6000}},
        [=](Point at) { return at.y < 10 && at.x < 10 * count ? fill : ground + at.x; }, "-a_nodata none -ot " + type);
    return report("build t.tif -o out.tif")["voids"];
  };
  EXPECT_EQ(voidsWith(65535, 7, 100, "UInt16"), 7);
  EXPECT_EQ(voidsWith(-2147483648.0, 7, 100, "Int32"), 7);
  EXPECT_EQ(voidsWith(-999999, 7, -4000, "Float32"), 7);
  EXPECT_EQ(voidsWith(2147483647, 7, 900'000, "Int32"), 7) << "heights in millimetres are no fills";
  EXPECT_EQ(voidsWith(999999, 1, 100, "Float32"), 0);
  EXPECT_EQ(voidsWith(49999, 7, 100, "Float32"), 0);
  EXPECT_EQ(voidsWith(65535, 7, 60'000, "UInt16"), 0);
}

TEST_F(ConventionsTest, AWorldFilePlacesItsPictureWhoseSamplesAreMetresWhereTheyCanBe) {
  const auto write = [&](int depth, int sample) {
    writePngFile(scratch / "t.png",
                 Image::of({4, 3}, depth, [=](int x, int y) { return x == 3 && y == 2 ? sample : 100; }));
  };
  writeText(scratch / "t.pgw",
            "\xef\xbb\xbf"
            "2,5\r\n0\r\n0\r\n-2,5\r\n500001,25\r\n3999998,75\r\n");
  shell("gdalsrsinfo -o wkt_esri EPSG:32633 > t.prj");
  write(16, 9000);
  EXPECT_EQ(build("t.png").back(), 9000);
  EXPECT_EQ(infoByGdal("out.tif")["geoTransform"], nlohmann::json({500000, 2.5, 0, 4000000, 0, -2.5}));
  EXPECT_THAT(report("info t.png")["crs"].get<std::string>(), HasSubstr("33N"));
  write(16, 9001);
  EXPECT_THAT(refusalOf("probe t.png --at 0,0"), HasSubstr("--range"));
  write(8, 255);
  EXPECT_THAT(refusalOf("build t.png -o stack.toml"), HasSubstr("--range"));
  EXPECT_EQ(build("t.png --range 0,900").back(), 900);
  EXPECT_EQ(report("info t.png --range 0,900 --extent 300")["cell_size"][0], 100);
}

TEST_F(ConventionsTest, ARawFileIsReadInTheWayThatIsFarSmootherUnlessItsLayoutIsStated) {
  std::vector<std::uint16_t> swapped;
  std::vector<float> hills;
  for (int i = 0; i < 128 * 128; ++i) {
    const auto [y, x] = std::div(i, 128);
    const auto metres = static_cast<std::uint16_t>(1500 + 900 * std::sin(x / 23.0) * std::cos(y / 31.0));
    hills.push_back(metres);
    swapped.push_back(static_cast<std::uint16_t>(metres << 8 | metres >> 8));
  }
  writeRaw(scratch / "big.r16", swapped);
  writeRaw(scratch / "little.raw", std::vector<std::uint16_t>(hills.begin(), hills.end()));
  writeRaw(scratch / "floats.raw", hills);
  for (const std::string name : {"big.r16", "little.raw", "floats.raw"})
    EXPECT_TRUE(sameHeights(build(name + " --range 0,65535"), hills)) << name;
  EXPECT_THAT(heightstack("build big.r16 -o out.tif").err, HasSubstr("big-endian"));
  const std::vector<float> asStored(swapped.begin(), swapped.end());
  EXPECT_TRUE(sameHeights(build("big.r16 --range 0,65535 --byte-order little"), asStored));
  writeText(scratch / "big.r16.json", R"({"byte_order": "little"})");
  EXPECT_TRUE(sameHeights(build("big.r16 --range 0,65535"), asStored));

  // These 16-bit rows fit a square of bytes too.
  writeRaw(scratch / "wide.raw", std::vector<std::uint16_t>(hills.begin(), hills.begin() + 128 * 64));
  EXPECT_THAT(refusalOf("build wide.raw -o out.tif"), HasSubstr("--raw-size"));
  writeText(scratch / "wide.json", R"({"width": 128, "height": 64, "bpp": 16})");
  EXPECT_TRUE(sameHeights(build("wide.raw --range 0,65535"), {hills.begin(), hills.begin() + 128 * 64}));
}

TEST_F(ConventionsTest, ARawFileThatIsMostlySeaIsJudgedByItsLand) {
  for (const int radius : {12, 45}) {
    std::vector<float> island;
    std::vector<std::uint16_t> swapped;
    for (int i = 0; i < 256 * 256; ++i) {
      const auto [y, x] = std::div(i, 256);
      const double share = std::max(0.0, 1 - std::hypot(x - 70, y - 150) / radius);
      const auto metres = static_cast<std::uint16_t>(8000 * share * share);
      island.push_back(metres);
      swapped.push_back(static_cast<std::uint16_t>(metres << 8 | metres >> 8));
    }
    writeRaw(scratch / "floats.raw", island);
    writeRaw(scratch / "big.raw", swapped);
    writeRaw(scratch / "little.raw", std::vector<std::uint16_t>(island.begin(), island.end()));
    for (const std::string name : {"floats.raw", "big.raw", "little.raw"})
      EXPECT_TRUE(sameHeights(build(name + " --range 0,65535"), island)) << name << radius;

    std::vector<std::uint8_t> outline(island.size());
    std::ranges::transform(island, outline.begin(), [](float height) { return height > 0 ? 255 : 0; });
    writeRaw(scratch / "bytes.raw", outline);
    EXPECT_TRUE(sameHeights(build("bytes.raw --range 0,255"), std::vector<float>(outline.begin(), outline.end())));
  }
}

TEST_F(ConventionsTest, NetCdfLimitsAreUnpackedIfTheyAreFloatsAndGeopotentialIsAHeight) {
  const auto heightsWith = [&](const std::string& properties) {
    writeText(scratch / "t.vrt",
              R"(<VRTDataset><Group name="/"><Dimension name="y" size="1"/><Dimension name="x" size="4"/>)"
              R"(<Array name="z"><DataType>Int16</DataType><DimensionRef ref="y"/><DimensionRef ref="x"/>)"
              R"(<InlineValues>-600 -200 200 2000</InlineValues>)" +
                  properties + "</Array></Group></VRTDataset>");
    shell("rm -f t.nc && gdalmdimtranslate -q t.vrt t.nc");
    return build("t.nc");
  };
  const auto packedWithRange = [](const char* type) {
    return fmt::format(R"(<Offset>250</Offset><Scale>0.5</Scale><Attribute name="valid_range">)"
                       R"(<DataType>{}</DataType><Value>0</Value><Value>1000</Value></Attribute>)",
                       type);
  };
  const float none = voidHeight;
  EXPECT_TRUE(sameHeights(heightsWith(packedWithRange("Float32")), std::vector<float>{none, 150, 350, none}));
  EXPECT_TRUE(sameHeights(heightsWith(packedWithRange("Int16")), std::vector<float>{none, none, 350, none}));
  for (const std::string unit : {"m**2 s**-2", "m2/s2"})
    EXPECT_NEAR(heightsWith("<Unit>" + unit + "</Unit>").back(), 2000 / 9.80665, 1e-4) << unit;
}

TEST_F(ConventionsTest, VrtsWithRawBandsOverOneFileCanBeReadAtOnce) {
  constexpr int side = 700;
  std::vector<float> samples(side * side);
  for (std::size_t i = 0; i < samples.size(); ++i) samples[i] = static_cast<float>(i % 4099);
  writeRaw(scratch / "samples.bin", samples);
  for (int i = 0; i < 5; ++i) {
    writeText(
        scratch / fmt::format("in/{}.vrt", i),
        fmt::format(R"(<VRTDataset rasterXSize="{0}" rasterYSize="{0}"><VRTRasterBand dataType="Float32" band="1" )"
                    R"(subClass="VRTRawRasterBand"><SourceFilename relativeToVRT="1">../samples.bin</SourceFilename>)"
                    R"(</VRTRasterBand></VRTDataset>)",
                    side));
  }
  for (float& sample : samples) sample *= 5;
  for (int attempt = 0; attempt < 12; ++attempt) {
    report("build in -o out.r32");
    ASSERT_TRUE(readRaw<float>(scratch / "out.r32") == samples) << attempt;
  }
}

}  // namespace
}  // namespace heightstack::test
