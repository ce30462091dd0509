// Builds in little memory and in parts, beside whole ones, and builds that are killed.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include "tests/support/gdal_tools.hpp"
#include "tests/support/reference.hpp"

namespace heightstack::test {
namespace {

using testing::HasSubstr;

double dunes(Point at) { return 300 + 40 * std::sin(at.x / 170) * std::cos(at.y / 145) + std::fmod(at.x * at.y, 7); }

class LargeTest : public GdalTest {
 protected:
  /// A set of tiles, a survey from the next zone that is aligned and feathered, a stamp, and noise on slopes.
  void writeCounty(bool hasVoids) const {
    writeGrid("dem.tif", {{420, 310}, {400'000, 5'000'000}}, [&](Point at) {
      return hasVoids && std::hypot(at.x - 403'300, at.y - 4'998'000) < 500 ? voidHeight : dunes(at);
    });
    shell(
        "mkdir dem; for x in 0 1 2; do for y in 0 1; do gdal_translate -q -srcwin $((140 * x)) $((155 * y)) 140 155 "
        "-co TILED=YES -co BLOCKXSIZE=32 -co BLOCKYSIZE=32 dem.tif dem/$x$y.tif; done; done;"
        "gdalwarp -q -t_srs EPSG:32632 -tr 4 4 -dstnodata -9999 dem/10.tif survey.tif");
    writePngFile(scratch / "stamp.png", Image::rough({90, 70}, 16, 1));
    writeText(scratch / "county.toml", R"(
[[layer]]
file = "dem"
[[layer]]
file = "survey.tif"
blend = "replace"
scale = 1.1
align = "median"
feather = 100
[[layer]]
file = "stamp.png"
flip_y = true
range = [0, 50]
place = { x = 1000, y = 1200, width = 1500, rotate = 25 }
[[layer]]
noise = { wavelength = 200 }
range = [0, 9]
mask = { slope = [5, 25], falloff = 0.2 })");
  }

  /// Every file of a folder, hidden ones too.
  std::map<std::string, std::size_t> hashesIn(const std::string& folder) const {
    std::map<std::string, std::size_t> hashes;
    for (const fs::path& file : fs::directory_iterator(scratch / folder))
      hashes[file.filename()] = std::hash<std::string>()(readText(file));
    return hashes;
  }

  std::map<std::string, std::size_t> filesOf(const std::string& inputs, const std::string& output) const {
    shell("rm -rf out; mkdir out");
    report(fmt::format("build {} -o out/{}", inputs, output));
    return hashesIn("out");
  }
};

TEST_F(LargeTest, EveryKindOfOutputHasTheSameBytesInLittleMemory) {
  writeCounty(true);
  for (const char* output :
       {"t.tif", "t.tif --compress --tiles 3x2", "t.png", "t.png --out-range 0,900 --tiles 2x3", "t.exr", "t.asc",
        "t.raw --preset unity", "t.png --map normal --preset unreal", "t.tif --map slope", "t.png --map top-layer",
        "t.png --map weights --preset unreal", "t.glb --tiles 2x2", "t.stl --solid --max-triangles 5000",
        "t.tif --crs EPSG:3413 --layout array", "t.tif --size 100x80"}) {
    EXPECT_EQ(filesOf("county.toml --memory 100K", output), filesOf("county.toml", output)) << output;
  }
}

TEST_F(LargeTest, PartsUnderGnuParallelEqualOneWholeBuild) {
  writeCounty(false);
  for (const char* output : {"t.tif --tiles 4x3", "t.png --tiles 3x5 --no-shared-borders --out-range 0,900",
                             "t.asc --tiles 2x2", "t.exr --preset godot --tiles 3x3",
                             "t.r16 --preset unreal --tiles 4x3 --out-range 0,900", "t.tif --map hillshade --tiles 3x3",
                             "t.png --map weights --preset unreal --tiles 2x2", "t.glb --tiles 3x3 --max-error 2"}) {
    const auto whole = filesOf("county.toml", output);
    shell(
        fmt::format("rm out/*; PARALLEL_HOME=. parallel --halt now,fail=1 {} build county.toml -o out/{} --memory 1M "
                    "--part {{}}/5 ::: 5 4 3 2 1",
                    programPath().string(), output));
    EXPECT_EQ(hashesIn("out"), whole) << output;
  }
}

TEST_F(LargeTest, APartReadsOnlyItsOwnTilesAndCanBeRunAgain) {
  writeCounty(false);
  const auto whole = filesOf("dem", "t.tif --tiles 3x2 --no-shared-borders");
  resize_file(scratch / "dem/20.tif", 5000);
  shell("rm out/*");
  const auto part = [&](int number) {
    return heightstack(fmt::format("build dem -o out/t.tif --tiles 3x2 --no-shared-borders --part {}/6", number));
  };
  for (const int number : {1, 2, 4, 5, 6}) EXPECT_EQ(part(number).status, 0) << number;
  EXPECT_THAT(part(3).err, HasSubstr("20.tif: "));
  shell("gdal_translate -q -srcwin 280 0 140 155 dem.tif dem/20.tif");
  EXPECT_EQ(part(3).status, 0);
  EXPECT_EQ(hashesIn("out"), whole);
}

TEST_F(LargeTest, TheVrtJoinsTilesOfAnyNameAndIsNoSecondLayer) {
  writeGrid("dem.tif", {{90, 70}, {400'000, 5'000'000}}, dunes);
  shell("mkdir out");
  report("build dem.tif --tiles 3x2 -o 'out/ a&b <c> é:.tif'");
  shell("gdal_translate -q out/*.vrt joined.tif");
  EXPECT_TRUE(sameHeights(heightsByGdal("joined.tif"), heightsByGdal("dem.tif")));
  for (const char* key : {"geoTransform", "coordinateSystem"})
    EXPECT_EQ(infoByGdal("joined.tif")[key], infoByGdal("dem.tif")[key]);
  for (const char* inputs : {"out", "out/*", "out/*.vrt"})
    EXPECT_TRUE(sameHeights(build(inputs), heightsByGdal("dem.tif"))) << inputs;

  report("build dem.tif --tiles 2x2 -o t.tif");
  shell("gdalinfo -stats t.vrt");
  report("build dem.tif --tiles 3x3 -o t.tif");
  EXPECT_TRUE(sameHeights(build("t.vrt"), heightsByGdal("dem.tif"))) << "after GDAL has written it again";

  writeText(scratch / "own.vrt", "someone's");
  EXPECT_THAT(heightstack("build dem.tif --tiles 2x2 -o own.tif").err, HasSubstr("own.vrt is left as it is"));
  EXPECT_EQ(readText(scratch / "own.vrt"), "someone's");
}

TEST_F(LargeTest, AKillAmidTheCommitLeavesOneRunsTilesAndTheNextRunClearsUp) {
  writePngFile(scratch / "in.png", Image::rough({200, 200}, 16, 1));
  const auto fresh = filesOf("in.png", "t.png --tiles 20x20 --out-range 0,700");
  filesOf("in.png", "t.png --tiles 20x20 --out-range 0,600");
  // The pipe stays open until whatever finishes the commit has ended.
  const std::string killWhen =
      "{{ {} build in.png -o out/t.png --tiles 20x20 --out-range 0,{} & while {} && kill -0 $!;"
      "do :; done; kill -9 $!; wait; }} | cat";
  const std::string program = programPath();
  shell("ln out/t_x0_y0.png first;" +
        fmt::format(fmt::runtime(killWhen), program, 700, "[ first -ef out/t_x0_y0.png ]"));
  EXPECT_EQ(hashesIn("out"), fresh);

  shell(fmt::format(fmt::runtime(killWhen), program + " --size 5000x5000", 800, "! ls -A out | grep -q tmp"));
  EXPECT_GT(hashesIn("out").size(), fresh.size());
  report("build in.png -o out/t.png --tiles 20x20 --out-range 0,700");
  EXPECT_EQ(hashesIn("out"), fresh);
}

TEST_F(LargeTest, PeakMemoryKeepsToTheBudget) {
#ifdef HEIGHTSTACK_SANITIZED
  GTEST_SKIP() << "the sanitizer holds on to freed memory";
#endif
  // The layer alone takes 400 MB, as do the heights, which have voids to be filled.
  writeText(scratch / "island.toml",
            "size = [10000, 10000]\n[[layer]]\nconstant = 9\nplace = { x = 2000, y = 2000, width = 4200, rotate = 9 }");
  report("build island.toml -o island.tif --compress");
  const std::string peak = shell("env time -f %M " + programPath().string() +
                                 " build island.tif -o t.png --memory 32M --quiet 2>&1 >/dev/null");
  EXPECT_LT(std::stoi(peak), (32 + 190) << 10);
}

TEST_F(LargeTest, ALayerTakesAFewKilobytes) {
#ifdef HEIGHTSTACK_SANITIZED
  GTEST_SKIP() << "the sanitizer holds on to freed memory";
#endif
  const auto peakKilobytesOf = [&](int layers) {
    std::string text = "size = [200, 200]\n";
    for (int i = 0; i < layers; ++i)
      text += fmt::format("[[layer]]\nconstant = 5\nplace = {{ x = {}, y = {}, width = 9 }}\n", i % 199, i % 197);
    writeText(scratch / "many.toml", text);
    return std::stoi(shell("env time -f %M " + programPath().string() +
                           " build many.toml -o many.r32 --device cpu --quiet 2>&1 >/dev/null"));
  };
  EXPECT_LT(peakKilobytesOf(30'000) - peakKilobytesOf(10'000), 20'000 * 4);
}

TEST_F(LargeTest, ASmallFileThatClaimsToBeEnormousIsRefusedInLittleMemory) {
  shell("mkdir claims; cp " HEIGHTSTACK_SOURCE "/tests/fuzz/findings/*.exr claims");
  writeText(scratch / "claims/wide.pgm", "P5 200000 200000 65535\n12345678");
  writeText(scratch / "claims/wide.asc", "ncols 200000\nnrows 200000\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2 3\n");
  for (const fs::path& file : fs::directory_iterator(scratch / "claims")) {
    const std::string said = shell(fmt::format("env time -q -o usage -f '%M %x' {} build {} -o t.tif 2>&1; true",
                                               programPath().string(), file.string()));
    EXPECT_THAT(said, HasSubstr(file.filename().string()));
    const std::string usage = readText(scratch / "usage");
    EXPECT_THAT(usage, testing::EndsWith(" 1\n"));
    EXPECT_LT(std::stoi(usage), 100'000) << file;
  }
}

}  // namespace
}  // namespace heightstack::test
