// Results that must be right with no option given, or else be refused.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "app/gis/gis.hpp"
#include "app/gis/ground.hpp"
#include "tests/support/gdal_tools.hpp"
#include "tests/support/reference.hpp"

namespace heightstack::test {
namespace {

using testing::Each;
using testing::HasSubstr;

class DefaultsTest : public GdalTest {
 protected:
  /// 100 x 80 cells of 10 m. `valueAt` takes metres east and south of their corner.
  void writeLayer(const std::string& name, const std::function<double(Point)>& valueAt,
                  const std::string& options = "") const {
    writeGrid(
        name, {{100, 80}, corner}, [&](Point at) { return valueAt({at.x - corner.x, corner.y - at.y}); }, options);
  }
  static double hillside(Point at) { return 300 + at.x / 8 + at.y / 16; }
  nlohmann::json layerOf(const std::string& arguments, int layer) const {
    return report("info " + arguments)["layers"][layer];
  }

  static constexpr Point corner{500'000, 4'000'000};
};

TEST_F(DefaultsTest, ASecondSurfaceIsNotAddedUnlessThatIsStated) {
  writeLayer("a.tif", hillside);
  // Its northern 61 or 60 rows of 80 lie near the ground, and the rest are thin.
  const auto writeSecond = [&](int rows) {
    writeLayer("b.tif", [=](Point at) { return at.y < 10 * rows ? hillside(at) + 2 : 1; });
  };
  const char* const commands[] = {"build -o out.tif", "build -o out.tif --memory 1M --layout array",
                                  "build -o t.tif --tiles 1x4 --part 4/4", "build -o stack.toml", "probe --at 0,79"};
  writeSecond(61);
  for (const std::string command : commands) EXPECT_THAT(refusalOf(command + " a.tif b.tif"), HasSubstr("--blend"));
  EXPECT_THAT(refusalOf("render a.tif b.tif -o out.png"), HasSubstr("--blend"));
  EXPECT_THAT(heightstack("info a.tif b.tif").out, HasSubstr("--blend"));
  report("build a.tif b.tif --blend add -o stated.toml");
  EXPECT_EQ(build("stated.toml")[0], 2 * hillside({5, 5}) + 2);
  writeSecond(60);
  for (const std::string command : commands) EXPECT_EQ(heightstack(command + " a.tif b.tif").status, 0) << command;
}

TEST_F(DefaultsTest, OnlyTheCellsThatTwoSurfacesShareCount) {
  writeLayer("a.tif", hillside);
  writeLayer("thin.tif", [](Point /*at*/) { return 3; });
  shell("gdal_translate -q -srcwin 90 70 10 10 a.tif patch.tif");
  EXPECT_THAT(refusalOf("build a.tif thin.tif patch.tif -o out.tif"), HasSubstr("patch looks like a second surface"));
}

TEST_F(DefaultsTest, PlainHeightmapsAreSummedEvenAsTiffs) {
  writePngFile(scratch / "a.png", Image::of({65, 65}, 8, [](int, int) { return 255; }));
  report("build a.png -o a.tif");
  EXPECT_THAT(build("a.tif a.png a.tif"), Each(3 * 512));
  EXPECT_EQ(report("info a.tif --size 33x33")["cell_size"], nlohmann::json({128, 128}));
}

TEST_F(DefaultsTest, GreysOverAGeoreferencedBaseNeedTheirRange) {
  writeLayer("a.tif", [](Point /*at*/) { return 100; });
  writeRaw(scratch / "snow.r32", std::vector(16, 0.75f));
  writePngFile(scratch / "grey.png", Image::of({4, 4}, 8, [](int, int) { return 255; }));
  for (const std::string name : {"snow.r32", "grey.png"}) {
    EXPECT_THAT(refusalOf("build a.tif " + name + " -o out.tif"), HasSubstr("--range"));
    EXPECT_THAT(refusalOf("build a.tif " + name + " -o stack.toml"), HasSubstr("--range"));
  }
  EXPECT_THAT(build("a.tif snow.r32 --range 0,1"), Each(100.75));
  EXPECT_THAT(build("a.tif snow.r32 --unit m"), Each(100.75));
  EXPECT_THAT(build("a.tif snow.r32 --blend multiply"), Each(75));
  writeText(scratch / "stack.toml", "[[layer]]\nfile = 'a.tif'\n[[layer]]\nfile = 'grey.png'");
  EXPECT_THAT(build("stack.toml"), Each(612));
}

TEST_F(DefaultsTest, ADifferenceHasTheVolumesOfItsGainAndItsLoss) {
  writeLayer("old.tif", hillside);
  writeLayer("new.tif", [](Point at) { return hillside(at) + (at.x < 100 ? 4 : 0) - (at.x > 800 ? 1 : 0); });
  const nlohmann::json info = report("info new.tif old.tif --blend difference");
  EXPECT_EQ(info["layers"][1]["volume_added"], 100 * 800 * 4);
  EXPECT_EQ(info["layers"][1]["volume_removed"], 200 * 800 * 1);
  EXPECT_THAT(info["notes"][0].get<std::string>(), HasSubstr("new minus old"));
}

TEST_F(DefaultsTest, AMaskClipsADifferenceAndAGeoreferencedBase) {
  writeLayer("new.tif", [](Point /*at*/) { return 503; });
  writeLayer("old.tif", [](Point /*at*/) { return 500; });
  const std::array greys{0, 127, 128, 255};
  writePngFile(scratch / "mask.png", Image::of({100, 80}, 8, [&](int x, int /*y*/) { return greys[x % 4]; }));
  const auto firstOf = [&](const std::string& layers) {
    writeText(scratch / "stack.toml", "[[layer]]\nfile = 'new.tif'\n" + layers);
    std::vector<float> heights = build("stack.toml");
    heights.resize(4);
    return heights;
  };
  const std::string older = "[[layer]]\nfile = 'old.tif'\nblend = 'difference'\n";
  EXPECT_TRUE(sameHeights(firstOf("mask = 'mask.png'"), std::vector<float>{voidHeight, voidHeight, 503, 503}));
  EXPECT_TRUE(sameHeights(firstOf(older + "mask = 'mask.png'"), std::vector<float>{voidHeight, voidHeight, 3, 3}));
  EXPECT_TRUE(sameHeights(firstOf(older + "mask = { file = 'mask.png', invert = true }"),
                          std::vector<float>{3, 3, voidHeight, voidHeight}));
  writeText(scratch / "stack.toml", "size = [100, 80]\n[[layer]]\nconstant = 255\nmask = 'mask.png'");
  const std::vector<float> plain = build("stack.toml");
  EXPECT_TRUE(sameHeights({plain.begin(), plain.begin() + 4}, std::vector<float>{0, 127, 128, 255}, 1e-4));
}

TEST_F(DefaultsTest, AMaskOfZeroAndOneIdIsAnOutline) {
  writeLayer("in/1.tif", [](Point /*at*/) { return 100; });
  writeLayer("in/2.tif", [](Point /*at*/) { return 10; });
  const auto endsWith = [&] {
    const std::vector<float> heights = build("in --blend replace");
    return std::pair(heights.front(), heights.back());
  };
  for (const auto& [type, id] :
       {std::pair("Byte", 41), {"UInt16", 7}, {"UInt16", 65535}, {"Int16", 3}, {"Int32", 1'100'897}, {"Float64", 47}}) {
    writeLayer("in/2_mask.tif", [&](Point at) { return at.y > 400 ? id : 0; }, std::string("-ot ") + type);
    EXPECT_EQ(endsWith(), std::pair(100.0f, 10.0f)) << type << id;
  }
  writeLayer("in/2_mask.tif", [](Point at) { return at.y > 400 ? 51 : static_cast<int>(at.x > 500); }, "-ot Byte");
  EXPECT_NEAR(endsWith().second, 82, 1e-4) << "three values are greys";
  fs::remove(scratch / "in/2_mask.tif");
  for (const int depth : {8, 16}) {
    writePngFile(scratch / "in/2_mask.png", Image::of({100, 80}, depth, [](int /*x*/, int y) { return y / 40; }));
    EXPECT_EQ(endsWith(), std::pair(100.0f, 10.0f)) << depth;
  }
}

TEST_F(DefaultsTest, AligningMeasuresTheStableSideOfAMask) {
  const auto isIce = [](Point at) { return at.x > 300; };
  const auto scatter = [](Point at) { return std::fmod(at.y - 5, 30) / 40 - 0.25; };
  writeLayer("new.tif", hillside);
  writeLayer("ice.tif", [&](Point at) { return isIce(at) ? 1 : 0; }, "-ot Byte");
  const auto write = [&](double thinning, const std::string& top, const std::string& stable) {
    writeLayer("old.tif", [&](Point at) { return hillside(at) + 2 + scatter(at) + (isIce(at) ? thinning : 0); });
    writeText(scratch / "s.toml", top +
                                      "[[layer]]\nfile = 'new.tif'\n[[layer]]\nfile = 'old.tif'\nblend = "
                                      "'difference'\nalign = 'median'\nmask = 'ice.tif'\n" +
                                      stable);
  };
  const auto offset = [&](const std::string& options = "") {
    return report("build s.toml -o out.tif " + options)["aligned"][0]["median_offset"];
  };
  write(30, "", "stable = 'outside'");
  EXPECT_EQ(offset(), 2);
  EXPECT_EQ(offset("--memory 1M"), 2);
  EXPECT_EQ(heightsByGdal("out.tif")[100 + 99], -30);
  write(30, "", "stable = 'inside'");
  EXPECT_EQ(offset(), 32);
  write(30, "", "");
  EXPECT_THAT(refusalOf("build s.toml -o out.tif"), testing::AllOf(HasSubstr("s.toml:3: "), HasSubstr("stable")));
  EXPECT_THAT(refusalOf("render s.toml -o out.png"), HasSubstr("stable"));
  write(0.125, "", "");
  EXPECT_NEAR(offset().get<double>(), 2, 0.13);
  write(30, "version = 1\n", "");
  EXPECT_GT(offset(), 31) << "version 1 measured all cells";
  report("build s.toml -o saved.toml");
  EXPECT_THAT(readText(scratch / "saved.toml"), HasSubstr("stable = \"all\""));
}

TEST_F(DefaultsTest, VolumesAndSlopesTakeTheCellSizeOfEachRow) {
  // On a sphere, the area between two parallels follows from their sines.
  constexpr double radius = 6'371'000;
  constexpr double degree = std::numbers::pi / 180;
  const std::string sphere = "'+proj=longlat +R=6371000'";
  writeGrid("ice.tif", {{40, 48}, {0, 84}, 0.5, sphere}, [](Point at) { return at.y > 80 ? 100 : 0; });
  const double area = radius * radius * 20 * degree * (std::sin(84 * degree) - std::sin(80 * degree));
  EXPECT_NEAR(layerOf("ice.tif", 0)["volume_added"].get<double>() / (100 * area), 1, 1e-4);
  writeGrid("mercator.tif", {{40, 400}, {0, 18e6}, 25'000, "'+proj=merc +R=6371000'"},
            [](Point at) { return at.y > 16e6 ? 100 : 0; });
  const double band = radius * 1e6 * (std::tanh(18e6 / radius) - std::tanh(16e6 / radius));
  EXPECT_NEAR(layerOf("mercator.tif", 0)["volume_added"].get<double>() / (100 * band), 1, 1e-4);

  writeGrid("ramp.tif", {{40, 48}, {0, 84}, 0.5, sphere}, [](Point at) { return 2000 * at.x; });
  const std::vector<float> slopes = build("ramp.tif --map slope");
  writeText(scratch / "s.toml",
            "[[layer]]\nfile = 'ramp.tif'\n[[layer]]\nconstant = -1\nblend = 'replace'\nmask = { slope = [5, 90] }");
  const std::vector<float> masked = build("s.toml");
  for (int row = 0; row < 48; ++row) {
    const double expected = std::atan(2000 / (radius * degree * std::cos((83.75 - row / 2.0) * degree))) / degree;
    EXPECT_NEAR(slopes[40 * row + 20], expected, 1e-3) << row;
    EXPECT_EQ(masked[40 * row + 20] == -1, expected > 5) << row;
  }
}

TEST_F(DefaultsTest, ALeveeNarrowerThanACellKeepsItsVolume) {
  writeGrid("dem.tif", {{20, 20}, corner, 30}, [](Point /*at*/) { return 100; });
  const auto levee = [](Point at) { return at.x > corner.x + 205 && at.x < corner.x + 216 ? 4 : voidHeight; };
  writeGrid("fine.tif", {{600, 600}, corner, 1}, levee);
  shell("gdal_translate -q -srcwin 205 0 11 600 fine.tif strip.tif");
  for (const std::string arguments : {"dem.tif fine.tif", "dem.tif strip.tif", "dem.tif fine.tif --cell-size 12",
                                      "dem.tif strip.tif --cell-size 12"}) {
    EXPECT_NEAR(layerOf(arguments, 1)["volume_added"].get<double>(), 11 * 600 * 4, 5) << arguments;
    EXPECT_NEAR(layerOf(arguments + " --blend subtract", 1)["volume_removed"].get<double>(), 11 * 600 * 4, 5)
        << arguments;
  }
  EXPECT_THAT(build("dem.tif fine.tif --blend replace"), Each(100)) << "a surface is never taken in part";

  for (const std::string place : {"", "place = { x = 300, y = 300, width = 599 }"}) {
    writeText(
        scratch / "s.toml",
        "size = [21, 21]\nextent = 600\n[[layer]]\nconstant = 0\n[[layer]]\nfile = 'fine.tif'\noffset = 1\n" + place);
    EXPECT_NEAR(layerOf("s.toml", 1)["volume_added"].get<double>() / (11 * 600 * 5), 1, 0.12) << place;
  }
}

TEST_F(DefaultsTest, AStrongShrinkAveragesExactlyWithinItsMemory) {
  const auto rough = [](int x, int y) { return static_cast<float>((x * 37 + y * y) % 1009); };
  writeGrid("fine.tif", {{700, 1400}, {0, 1400}, 1},
            [&](Point at) { return rough(static_cast<int>(at.x), static_cast<int>(1400 - at.y)); });
  std::vector<float> means(35 * 70);
  std::vector<float> nearest(28 * 56);
  for (int i = 0; i < 700 * 1400; ++i) means[i / 700 / 20 * 35 + i % 700 / 20] += rough(i % 700, i / 700);
  for (float& mean : means) mean /= 400;
  for (int i = 0; i < 28 * 56; ++i) nearest[i] = rough(i % 28 * 25 + 12, i / 28 * 25 + 12);
  EXPECT_TRUE(sameHeights(build("fine.tif --size 35x70"), means, 1e-3));
  writeText(scratch / "s.toml", "size = [28, 56]\n[[layer]]\nfile = 'fine.tif'\nresample = 'nearest'");
  EXPECT_TRUE(sameHeights(build("s.toml"), nearest));

#ifndef HEIGHTSTACK_SANITIZED
  shell(
      "gdal_create -q -outsize 12000 12000 -ot Int16 -burn 7 -a_srs EPSG:32633 -a_ullr 0 12000 12000 0 -co "
      "COMPRESS=DEFLATE -co TILED=YES big.tif");
  for (const char* size : {"65x65", "2x2"}) {
    shell(fmt::format("/usr/bin/time -o peak -f %M '{}' build big.tif --size {} --memory 64M -o out.tif",
                      programPath().string(), size));
    EXPECT_LT(std::stoi(readText(scratch / "peak")), (64 + 200) << 10) << size;
    EXPECT_THAT(heightsByGdal("out.tif"), Each(7));
  }
#endif
}

TEST_F(DefaultsTest, ADrapeLiesWhereItsGeoreferencingSays) {
  writeGrid("dem.tif", {{64, 64}, corner}, [](Point /*at*/) { return 100; });
  Image red = Image::of({8, 8}, 8, [](int, int) { return 0; }, 3);
  for (int i = 0; i < 64; ++i) red.samples[3 * i] = 255;
  writePngFile(scratch / "red.png", red);
  shell(
      "gdal_translate -q -a_srs EPSG:32633 -a_ullr 500320 4000000 500640 3999680 red.png north_east.tif && "
      "gdalwarp -q -t_srs EPSG:4326 -dstalpha -ts 64 64 north_east.tif degrees.tif && "
      "gdal_translate -q -a_srs EPSG:32633 -a_ullr 600000 4000000 600100 3999900 red.png far.tif");
  writeText(scratch / "red.wld", "40\n0\n0\n-40\n500340\n3999980\n");
  for (const std::string drape : {"north_east.tif", "degrees.tif", "red.png"}) {
    report("render dem.tif --camera top --image-size 64x64 -o out.png --drape " + drape);
    const Image picture = readPngFile(scratch / "out.png");
    for (const int pixel : {18 * 64 + 18, 18 * 64 + 46, 46 * 64 + 18, 46 * 64 + 46})
      EXPECT_EQ(picture.channel(0)[pixel] > picture.channel(1)[pixel] + 100, pixel == 18 * 64 + 46) << drape << pixel;
  }
  EXPECT_THAT(refusalOf("render dem.tif -o out.png --drape far.tif"), HasSubstr("outside the terrain"));
}

TEST_F(DefaultsTest, TrueNorthFollowsTheMeridians) {
  // On this polar grid the pole is the origin, so north points at it from anywhere.
  const Georeference polar{Affine::northUp({999'500, -999'500}, 10, 10), gis().crsFrom("EPSG:3413")};
  EXPECT_NEAR(trueNorthOn(polar, {100, 100}), -std::numbers::pi / 4, 1e-4);
  const Georeference southern{Affine::northUp({999'500, 500}, 10, 10), gis().crsFrom("EPSG:3031")};
  EXPECT_NEAR(trueNorthOn(southern, {100, 100}), std::numbers::pi / 2, 1e-4);
  EXPECT_NEAR(trueNorthOn({Affine::northUp({499'500, 5e6}, 10, 10), gis().crsFrom("EPSG:32633")}, {100, 100}), 0, 1e-4);
}

}  // namespace
}  // namespace heightstack::test
