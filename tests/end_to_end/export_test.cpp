// Exports for engines, in tiles, as maps and as meshes, read by programs that are not ours where there is one.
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
using testing::ElementsAre;
using testing::HasSubstr;

/// It rises to the east and, more steeply, to the north, so that no flip or turn leaves it alike.
double tiltedGround(Point at) { return 100 + at.x / 50 + at.y / 10; }
double rollingGround(Point at) { return tiltedGround(at) + 40 * std::sin(at.x / 70) * std::cos(at.y / 45); }

class ExportTest : public GdalTest {
 protected:
  /// The south-west sample is at 0, 0.
  void writeGround(const std::string& name, Size size, const std::function<double(Point)>& heightAt) const {
    writeGrid(name, {size, {-5, 10.0 * size.height - 5}}, heightAt);
  }

  std::vector<float> readBack(const std::string& name) const {
    report("build -o back.r32 " + name);
    return readRaw<float>(scratch / "back.r32");
  }

  std::vector<float> byOpenExr(const std::string& name, const char* channel) const {
    return readExrFile(scratch / name, channel);
  }

  static std::vector<float> interiorOf(const std::vector<float>& samples, Size size) {
    std::vector<float> interior;
    for (int y = 1; y + 1 < size.height; ++y)
      interior.insert(interior.end(), &samples[y * size.width + 1], &samples[(y + 1) * size.width - 1]);
    return interior;
  }
};

TEST_F(ExportTest, FloatsArriveBitForBitInCompressedFiles) {
  writeGround("in.tif", {1301, 707}, rollingGround);
  const std::vector<float> expected = heightsByGdal("in.tif");
  report("build in.tif -o packed.tif --compress");
  EXPECT_EQ(infoByGdal("packed.tif")["metadata"]["IMAGE_STRUCTURE"]["COMPRESSION"], "DEFLATE");
  EXPECT_LT(file_size(scratch / "packed.tif"), expected.size() * 3);
  EXPECT_TRUE(sameHeights(heightsByGdal("packed.tif"), expected));
  report("build in.tif -o t.exr");
  EXPECT_TRUE(sameHeights(byOpenExr("t.exr", "Y"), expected));
  EXPECT_TRUE(sameHeights(readBack("t.exr"), expected));
  EXPECT_EQ(report("info t.exr")["cell_size"][0], 10);
  report("build in.tif -o godot.exr --preset godot");
  EXPECT_TRUE(sameHeights(byOpenExr("godot.exr", "R"), expected));
}

TEST_F(ExportTest, PresetsTakeTheSmallestSizeThatLosesThreePercentAtMost) {
  const std::tuple<const char*, const char*, Size> cases[] = {
      {"unreal", "4096x4096", {4033, 4033}}, {"unreal", "520x520", {505, 505}},    {"unreal", "521x521", {1009, 1009}},
      {"unreal", "1024x300", {1009, 316}},   {"unity", "1024x1024", {1025, 1025}}, {"unity", "200x500", {513, 513}},
      {"godot", "300x200", {300, 200}}};
  writeText(scratch / "s.toml", "cell_size = 2\n[[layer]]\nconstant = 5");
  for (const auto& [preset, size, expected] : cases) {
    const nlohmann::json made = report(fmt::format("build s.toml -o t.r16 --preset {} --size {}", preset, size));
    EXPECT_EQ((Size{made["width"], made["height"]}), expected) << preset << " " << size;
    EXPECT_EQ(made["cell_size"][0], made["cell_size"][1]);
    EXPECT_EQ(file_size(scratch / "t.r16"), 2 * expected.cells());
  }
  EXPECT_THAT(heightstack("build s.toml -o t.raw --preset unity --size 6000x10").err, HasSubstr("--tiles 2x1"));
  EXPECT_THAT(heightstack("build s.toml -o t.png --preset unity --size 9x9").err, HasSubstr(".raw"));
}

TEST_F(ExportTest, UnrealsNumbersPutEverySampleAtItsPlaceAndHeight) {
  writeGround("in.tif", {256, 100}, tiltedGround);
  const nlohmann::json typed = report("build in.tif -o t.png --preset unreal")["unreal"];
  const Image image = readPngFile(scratch / "t.png");
  ASSERT_EQ(image.size, (Size{typed["resolution_x"], typed["resolution_y"]}));
  ASSERT_EQ(image.size, (Size{253, 127}));
  const double step = typed["x_scale"].get<double>() / 100;
  for (const auto& [x, y] : {std::pair{9, 9}, {240, 11}, {100, 85}}) {
    const double centimetres = (image.samples[y * 253 + x] - 32768) / 128.0 * typed["z_scale"].get<double>() +
                               typed["location_z"].get<double>();
    EXPECT_NEAR(centimetres / 100, tiltedGround({x * step, 990 - y * step}), 0.01);
  }
  EXPECT_EQ(nlohmann::json::parse(readText(scratch / "t.png.json"))["unreal"], typed);
  EXPECT_THAT(heightstack("build in.tif -o t.r16 --preset unreal").out, HasSubstr("z scale"));
  EXPECT_EQ(nlohmann::json::parse(readText(scratch / "t.json")),
            (nlohmann::json{{"width", 253}, {"height", 127}, {"bpp", 16}, {"bbp", 16}}));
}

TEST_F(ExportTest, UnityGetsTheSouthRowFirstAndItReadsBackTheRightWayUp) {
  writeGround("in.tif", {65, 65}, tiltedGround);
  const nlohmann::json typed = report("build in.tif -o t.raw --preset unity")["unity"];
  EXPECT_EQ(std::tuple(typed["terrain_width"], typed["position_y"]), std::tuple(640, 100));
  const std::vector<std::uint16_t> greys = readRaw<std::uint16_t>(scratch / "t.raw");
  EXPECT_EQ(std::tuple(greys.front(), greys.back()), std::tuple(0, 65535));
  EXPECT_NEAR(greys[64] / 65535.0 * typed["terrain_height"].get<double>(), 640.0 / 50, 0.001);
  EXPECT_TRUE(sameHeights(readBack("t.raw"), heightsByGdal("in.tif"), 0.001));
}

TEST_F(ExportTest, TilesReadBackAsTheSameSingleLayer) {
  writeGround("in.tif", {101, 57}, rollingGround);
  int folder = 0;
  for (const char* format : {"png", "r16", "r32", "exr", "tif", "asc"}) {
    report(fmt::format("build in.tif -o whole.{}", format));
    const std::vector<float> whole = readBack(fmt::format("whole.{}", format));
    for (const char* borders : {"", "--no-shared-borders"}) {
      SCOPED_TRACE(fmt::format("{} {}", format, borders));
      create_directory(scratch / std::to_string(++folder));
      const nlohmann::json made =
          report(fmt::format("build in.tif -o {}/t.{} --tiles 3x2 {}", folder, format, borders));
      EXPECT_EQ(made["outputs"][5], fmt::format("{}/t_x2_y1.{}", folder, format));
      EXPECT_TRUE(sameHeights(readBack(std::to_string(folder)), whole));
      EXPECT_EQ(report(fmt::format("info {}", folder))["cell_size"][1], 10);
    }
  }
  const Image west = readPngFile(scratch / "1/t_x0_y0.png");
  const Image middle = readPngFile(scratch / "1/t_x1_y0.png");
  for (int y = 0; y < west.size.height; ++y)
    EXPECT_EQ(west.samples[(y + 1) * west.size.width - 1], middle.samples[y * middle.size.width]);
  EXPECT_THAT(heightstack("build in.tif -o 1/t.png --tiles 2x2").err, HasSubstr("left from another tiling"));
}

TEST_F(ExportTest, LevelTilesAndUnitysReadBackWhole) {
  writeText(scratch / "s.toml", "size = [40, 30]\n[[layer]]\nconstant = 5");
  report("build s.toml -o " + (scratch / "level/t.png").string() + " --tiles 2x2 --no-shared-borders");
  EXPECT_EQ(readBack("level"), std::vector(1200, 5.0f));
  writeGround("in.tif", {65, 65}, rollingGround);
  report("build in.tif -o " + (scratch / "unity/t.raw").string() + " --tiles 2x2 --preset unity");
  EXPECT_EQ(file_size(scratch / "unity/t_x1_y1.raw"), 2 * 33 * 33);
  EXPECT_TRUE(sameHeights(readBack("unity"), heightsByGdal("in.tif"), 0.002));
}

TEST_F(ExportTest, HillshadeAndSlopeAgreeWithGdaldem) {
  const Size size{90, 70};
  writeGround("in.tif", size, rollingGround);
  for (const auto& [map, tolerance] : {std::pair{"hillshade", 1.0}, {"slope", 0.001}}) {
    shell(fmt::format("gdaldem {} -q -alg ZevenbergenThorne in.tif theirs.tif", map));
    report(fmt::format("build in.tif -o ours.tif --map {}", map));
    EXPECT_TRUE(sameHeights(interiorOf(heightsByGdal("ours.tif"), size), interiorOf(heightsByGdal("theirs.tif"), size),
                            tolerance));
    EXPECT_EQ(infoByGdal("ours.tif")["geoTransform"], infoByGdal("in.tif")["geoTransform"]);
  }
}

TEST_F(ExportTest, NormalMapsDifferInGreenAlone) {
  writeGround("in.tif", {127, 127}, [](Point at) { return at.x / 3 + at.y * 2 / 3; });
  const auto pixel = [&](const std::string& options) {
    report("build in.tif -o n.png --map " + options);
    const std::vector<std::uint16_t> samples = readPngFile(scratch / "n.png").samples;
    return std::vector(samples.begin() + 3000, samples.begin() + 3003);
  };
  EXPECT_THAT(pixel("normal-opengl"), ElementsAre(93, 59, 230));
  EXPECT_THAT(pixel("normal-directx"), ElementsAre(93, 196, 230));
  EXPECT_THAT(pixel("normal"), ElementsAre(93, 59, 230));
  EXPECT_THAT(pixel("normal --preset unreal"), ElementsAre(93, 196, 230));
}

TEST_F(ExportTest, LayerMapsTellWhichLayerMadeEachCell) {
  writeText(scratch / "s.toml",
            "size = [101, 3]\ncell_size = 1\n[[layer]]\nname = 'bed/rock'\nconstant = 5\n"
            "[[layer]]\nname = 'hidden'\nconstant = 9\nvisible = false\n"
            "[[layer]]\nname = 'silt'\nconstant = 2\nopacity = 0.4\nplace = { x = 50, y = 1, width = 40 }\n"
            "[[layer]]\nname = 'silt'\nconstant = 20\nblend = 'max'\nplace = { x = 70, y = 1, width = 20 }");
  const auto along = [&](const std::string& name) {
    const std::vector<std::uint16_t> samples = readPngFile(scratch / name).samples;
    return std::vector{samples[111], samples[141], samples[166], samples[196]};
  };
  report("build s.toml -o top.png --map top-layer");
  EXPECT_THAT(along("top.png"), ElementsAre(1, 3, 4, 1));
  EXPECT_THAT(report("build s.toml -o w.png --map weights")["outputs"],
              ElementsAre("w_silt_4.png", "w_silt.png", "w_bed_rock.png"));
  EXPECT_THAT(along("w_bed_rock.png"), ElementsAre(255, 153, 0, 255));
  EXPECT_THAT(along("w_silt.png"), ElementsAre(0, 102, 0, 0));
  EXPECT_THAT(along("w_silt_4.png"), ElementsAre(0, 0, 255, 0));

  const nlohmann::json resampled = report("build s.toml -o w.png --map weights --preset unreal");
  std::vector<int> sums(Size{resampled["width"], resampled["height"]}.cells());
  for (const std::string file : resampled["outputs"])
    std::ranges::transform(readPngFile(scratch / file).samples, sums, sums.begin(), std::plus());
  EXPECT_THAT(sums, Each(255));
}

TEST_F(ExportTest, MeshesKeepToAnErrorOrABudget) {
  writeGround("in.tif", {120, 80}, rollingGround);
  const nlohmann::json usual = report("build in.tif -o t.stl");
  const double thousandth = (usual["max_height"].get<double>() - usual["min_height"].get<double>()) / 1000;
  EXPECT_THAT(usual["error"].get<double>(), AllOf(testing::Le(thousandth), testing::Gt(thousandth / 2)));
  EXPECT_EQ(file_size(scratch / "t.stl"), 84 + 50 * usual["triangles"].get<std::size_t>());
  EXPECT_THAT(report("build in.tif -o t.obj --max-triangles 500")["triangles"].get<int>(),
              AllOf(testing::Le(500), testing::Ge(450)));
  const nlohmann::json tiled = report("build in.tif -o t.glb --max-triangles 2000 --tiles 2x2");
  EXPECT_EQ(tiled["outputs"].size(), 4);
  EXPECT_LE(tiled["triangles"], 2000);
  EXPECT_THAT(heightstack("build in.tif -o t.glb --tiles 2x1").err, HasSubstr("left from another tiling"));
}

TEST_F(ExportTest, OneCommandRebuildsEveryOutputOfAStack) {
  writeGround("in.tif", {65, 65}, [](Point at) { return at.x == 50 ? NAN : rollingGround(at); });
  writeText(scratch / "s.toml",
            "[[layer]]\nfile = 'in.tif'\n[[output]]\nfile = 'out/t.raw'\npreset = 'unity'\nout_range = [0, 300]\n"
            "[[output]]\nfile = 'out/t.tif'\n[[output]]\nfile = 'out/t.stl'\nsolid = true\nprint_size = 100\n"
            "[[output]]\nfile = 'out/shade.png'\nmap = 'hillshade'");
  const Outcome outcome = heightstack("build s.toml");
  EXPECT_THAT(outcome.err, HasSubstr("filled 65 void cells"));
  EXPECT_TRUE(sameHeights(heightsByGdal("out/t.tif"), heightsByGdal("in.tif"))) << "filling must not reach it";
  const nlohmann::json made = report("build s.toml");
  EXPECT_THAT(made["outputs"], testing::SizeIs(4));
  EXPECT_EQ(made["exports"][0]["unity"]["terrain_height"], 300);
}

TEST_F(ExportTest, SettingsThatCannotApplyAreRefusedBeforeAnythingIsWritten) {
  writeGround("in.tif", {9, 9}, tiltedGround);
  const std::pair<const char*, const char*> mistakes[] = {
      {"t.png --solid", "takes no --solid"},
      {"t.raw --preset unity --tiles 3x1", "use --tiles 1x1"},
      {"t.raw --preset unity --out-range 900,0", "from low to high"},
      {"t.glb --preset unreal", "takes no --preset"},
      {"t.r32 --map normal", "must be one of .png"},
      {"t.png --tiles 9x1", "too few for 9 x 1 tiles"},
      {"t.glb --max-error -1", "--max-error takes"},
      {"t.png --no-shared-borders", "takes no --no-shared-borders"}};
  for (const auto& [options, cause] : mistakes) {
    const Outcome outcome = heightstack(std::string("build in.tif -o ") + options);
    EXPECT_EQ(outcome.status, 2) << options;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
  writeText(scratch / "s.toml",
            "[[layer]]\nfile = 'in.tif'\n[[output]]\nfile = 't.png'\n[[output]]\nfile = 't.tif'\nsolid = true");
  EXPECT_THAT(heightstack("build s.toml").err, HasSubstr("s.toml:5: "));
  EXPECT_FALSE(exists(scratch / "t.png"));
  writeText(scratch / "s.toml", "[[output]]\nfile = 't.png'\nmap = 'weights'");
  EXPECT_THAT(heightstack("build s.toml").err, HasSubstr("has no layers"));
  shell("mkdir -p land/out; mv in.tif land");
  EXPECT_THAT(heightstack("build land -o land/out/t.png --tiles 2x2").err, HasSubstr("would be a layer of land"));
}

}  // namespace
}  // namespace heightstack::test
