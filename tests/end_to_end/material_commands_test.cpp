// Materials in each engine's files, in pictures and on meshes.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <bit>
#include <nlohmann/json.hpp>
#include <numeric>

#include "tests/support/gdal_tools.hpp"
#include "tests/support/meshes.hpp"

namespace heightstack::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class MaterialCommandsTest : public GdalTest {
 protected:
  /// The landmark is a red plateau of 100 m. A road crosses the land, and the fifth material is hidden.
  void SetUp() override {
    writeText(scratch / "s.toml", R"(size = [301, 201]
extent = 3000
[[layer]]
noise = { wavelength = 900 }
range = [0, 20]
[[layer]]
constant = 100
blend = 'replace'
place = { x = 700, y = 1500, width = 400 }
[[layer]]
shape = { type = 'road', width = 30, points = [[1500, 100], [2000, 900], [2900, 1000]] }
[[material]]
name = 'grass'
color = '#008000'
[[material]]
name = 'mud'
color = '#004080'
mask = { noise = { wavelength = 300 } }
[[material]]
name = 'gravel'
color = '#00ffff'
mask = { layer = 'road' }
[[material]]
name = 'moss'
color = '#000040'
mask = { height = [0, 8], falloff = 0.5 }
opacity = 0.5
[[material]]
name = 'unused'
visible = false
[[material]]
name = 'landmark'
color = '#ff0000'
mask = { height = [60, 200] }
)");
  }

  Image picture(const std::string& name) const { return readPngFile(scratch / name); }

  /// Returns the middle of the samples above a value, in metres from the north-west of a grid of this length.
  static Point middleOf(const std::vector<float>& values, int width, double length, double least) {
    Point sum;
    double count = 0;
    for (int i = 0; i < std::ssize(values); ++i) {
      if (!(values[i] > least)) continue;
      const auto [row, column] = std::div(i, width);
      sum = sum + Point{1.0 * column, 1.0 * row};
      ++count;
    }
    return sum * (length / (width - 1) / count);
  }
  static void expectLandmark(const std::vector<float>& values, int width, double least) {
    const Point middle = middleOf(values, width, 3000, least);
    EXPECT_NEAR(middle.x, 700, 4);
    EXPECT_NEAR(middle.y, 500, 4);
  }
  void expectLandmarkIn(const std::string& name, int channel, double least = 127) const {
    SCOPED_TRACE(name);
    const Image image = picture(name);
    expectLandmark(image.channel(channel), image.size.width, least);
  }

  void expectSumsOf255(const std::vector<std::string>& names) const {
    std::vector<int> sums(picture(names[0]).size.cells());
    for (const std::string& name : names) {
      const Image image = picture(name);
      for (std::size_t i = 0; i < image.samples.size(); ++i) sums[i / image.channels] += image.samples[i];
    }
    EXPECT_EQ(std::ranges::count(sums, 255), sums.size());
  }
};

TEST_F(MaterialCommandsTest, UnrealGetsAGreyFileForEachAtTheSizeOfItsHeights) {
  const nlohmann::json set = report("build s.toml --for unreal -o u");
  EXPECT_EQ(set["unreal"]["resolution_x"], 505);
  std::vector<std::string> names;
  for (const std::string name : set["materials"]) names.push_back("u/material_" + name + ".png");
  ASSERT_EQ(names.size(), 6);
  expectSumsOf255(names);
  EXPECT_EQ(picture(names[0]).size, picture("u/height.png").size);
  EXPECT_EQ(picture("u/normal.png").size, picture("u/height.png").size);
  EXPECT_EQ(std::ranges::max(picture(names[4]).samples), 0);
  expectLandmarkIn("u/height.png", 0, 36'000);
  expectLandmarkIn(names[5], 0);
  expectLandmarkIn("u/color.png", 0);
}

TEST_F(MaterialCommandsTest, UnityGetsSplatMapsOfFourThatSpanItsTerrain) {
  report("build s.toml --for unity -o u");
  EXPECT_EQ(picture("u/splat_0.png").size, (Size{512, 512}));
  EXPECT_EQ(picture("u/splat_1.png").channels, 4);
  expectSumsOf255({"u/splat_0.png", "u/splat_1.png"});
  expectLandmarkIn("u/splat_1.png", 1);
  const std::vector<std::uint16_t> greys = readRaw<std::uint16_t>(scratch / "u/height.raw");
  const Point fromTheSouth = middleOf({greys.begin(), greys.end()}, 513, 3000, 36'000);
  EXPECT_NEAR(fromTheSouth.y, 2500, 4);

  // The road is laid out from the south-west of the same square, on the finished ground.
  const nlohmann::json road = nlohmann::json::parse(readText(scratch / "u/shapes.geojson"))["features"].at(0);
  EXPECT_EQ(road["properties"]["width"], 30);
  const std::array<double, 3> start = road["geometry"]["coordinates"][0];
  EXPECT_THAT(start,
              ElementsAre(1500, 1100,
                          testing::DoubleNear(report("probe s.toml --at 150,190")["layers"][2]["height_after"], 1e-3)));
}

TEST_F(MaterialCommandsTest, GodotGetsTheTwoHeaviestInTheBitsOfItsControlMap) {
  report("build s.toml --for godot -o g");
  const nlohmann::json plain = report("build s.toml --map materials -o m.png");
  std::vector<Image> weights;
  for (const std::string name : plain["outputs"]) weights.push_back(picture(name));
  const std::vector<float> control = readExrFile(scratch / "g/control.exr", "R");
  ASSERT_EQ(control.size(), 301 * 201);
  for (std::size_t cell = 0; cell < control.size(); ++cell) {
    const auto bits = std::bit_cast<std::uint32_t>(control[cell]);
    const std::uint32_t base = bits >> 27U;
    const std::uint32_t overlay = bits >> 22U & 31U;
    std::vector<double> own(weights.size());
    std::ranges::transform(weights, own.begin(), [&](const Image& image) { return image.samples[cell]; });
    const double beneath = own.at(base);
    const double above = base == overlay ? 0 : own.at(overlay);
    std::ranges::sort(own, std::greater());
    ASSERT_EQ(beneath + above, own[0] + own[1]);
    ASSERT_NEAR(bits >> 14U & 255U, 255 * above / (beneath + above), 0.5);
    ASSERT_EQ(bits & 0x3fffU, 0);
  }
  expectLandmark(readExrFile(scratch / "g/height.exr", "R"), 301, 60);
  expectLandmarkIn("m_landmark.png", 0);
}

TEST_F(MaterialCommandsTest, PartsAndTilesWithinLittleMemoryEqualTheWhole) {
  shell("mkdir whole parts");
  for (const std::string preset : {"", "--preset unreal", "--preset unity"}) {
    const std::string options = " --size 600x600 --map materials --tiles 2x2 " + preset;
    report("build s.toml -o whole/m.png" + options);
    for (const int part : {1, 2, 3})
      report(fmt::format("build s.toml -o parts/m.png --memory 2M --part {}/3{}", part, options));
    EXPECT_EQ(shell("diff -r whole parts; ls whole | wc -l"), preset.ends_with("unity") ? "32\n" : "24\n");
  }
  const Image west = picture("whole/m_0_x0_y1.png");
  const Image east = picture("whole/m_0_x1_y1.png");
  ASSERT_TRUE(std::has_single_bit(static_cast<unsigned>(west.size.width)));
  for (int row = 0; row < west.size.height; ++row)
    ASSERT_EQ(west.samples[4 * ((row + 1) * west.size.width - 1) + 1], east.samples[4 * row * east.size.width + 1]);
}

TEST_F(MaterialCommandsTest, AMeshCarriesTheColourAsItsTexture) {
  report("build s.toml --for blender -o b");
  EXPECT_NE(readText(scratch / "b/terrain.glb").find(readText(scratch / "b/color.png")), std::string::npos);
  report("build s.toml --tiles 2x2 -o t.glb");
  report("build s.toml --tiles 2x2 --map color -o t.png");
  EXPECT_NE(readText(scratch / "t_x1_y1.glb").find(readText(scratch / "t_x1_y1.png")), std::string::npos);
  const Image texture = picture("t_x0_y0.png");
  const MeshFile mesh = readMeshFile(scratch / "t_x0_y0.glb");
  for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
    const glm::ivec2 pixel = mesh.textureCoordinates[i] * glm::vec2(texture.size.width, texture.size.height);
    ASSERT_EQ(texture.samples[3 * (pixel.y * texture.size.width + pixel.x)] == 255, mesh.onGround(i).z > 60);
  }
  if (std::getenv("HEIGHTSTACK_TEST_GLTF_VALIDATOR") == nullptr) GTEST_SKIP() << "no HEIGHTSTACK_TEST_GLTF_VALIDATOR";
  EXPECT_EQ(gltfFaultsOf(scratch / "b/terrain.glb"), "none\n");
}

TEST_F(MaterialCommandsTest, RenderShowsWhatIsExported) {
  report("build s.toml --map color -o color.png");
  const auto rendered = [&](const std::string& options) {
    report("render s.toml --camera top --no-annotations --image-size 400x300 -o r.png " + options);
    return picture("r.png").channel(0);
  };
  const std::vector<float> shown = rendered("");
  const auto gapTo = [&](const std::vector<float>& other) {
    return std::transform_reduce(shown.begin(), shown.end(), other.begin(), 0.0, std::plus(),
                                 [](float a, float b) { return std::abs(a - b); }) /
           static_cast<double>(shown.size());
  };
  EXPECT_LT(gapTo(rendered("--color plain --drape color.png")), 0.3);
  EXPECT_GT(gapTo(rendered("--color height")), 10);
  EXPECT_GT(gapTo(rendered("--mask mud")), 10);
}

TEST_F(MaterialCommandsTest, AnEnginesSetBecomesOutputsAndMistakesAreNamed) {
  report("build s.toml --for godot -o saved.toml");
  EXPECT_EQ(report("build saved.toml")["outputs"].size(), 5);
  EXPECT_TRUE(exists(scratch / "export/godot/control.exr"));
  EXPECT_THAT(refusalOf("build s.toml --for unity --solid -o u", 2), HasSubstr("--solid"));
  EXPECT_THAT(refusalOf("build s.toml --for unity -o t.raw", 2), HasSubstr("folder"));
  EXPECT_THAT(refusalOf("build s.toml --map materials --preset godot -o m.png", 2), HasSubstr(".exr"));
  EXPECT_THAT(refusalOf("build s.toml --set mud.scale=2 -o h.png", 2), HasSubstr("scale"));
  writeText(scratch / "flat.toml", "size = [9, 9]\n[[layer]]\nconstant = 1\n[[layer]]\nname = 'grass'\nconstant = 0");
  EXPECT_THAT(refusalOf("build flat.toml --map color -o c.png", 2), HasSubstr("[[material]]"));
  EXPECT_THAT(heightstack("build flat.toml --map weights -o w.png").err, HasSubstr("grass is all black"));
}

TEST_F(MaterialCommandsTest, ShapesOnGeoreferencedGroundAreInDegrees) {
  skipWithoutGdal();
  if (IsSkipped()) return;
  writeGrid("dem.tif", {{100, 100}, {500'000, 4'001'000}}, [](Point at) { return (at.x - 500'000) / 100; });
  writeText(scratch / "g.toml",
            "[[layer]]\nfile = 'dem.tif'\n[[layer]]\nshape = { type = 'pad', height = 7, smooth = false, points = "
            "[[100, 100], [300, 100], "
            "[300, 400]] }");
  report("build g.toml -o shapes.geojson");
  shell("ogr2ogr -t_srs EPSG:32633 -lco COORDINATE_PRECISION=2 back.geojson shapes.geojson");
  const nlohmann::json ring =
      nlohmann::json::parse(readText(scratch / "back.geojson"))["features"][0]["geometry"]["coordinates"][0];
  ASSERT_EQ(ring.size(), 4);
  EXPECT_THAT(ring[2].get<std::vector<double>>(), ElementsAre(500'305, 4'000'405, 7));
}

}  // namespace
}  // namespace heightstack::test
