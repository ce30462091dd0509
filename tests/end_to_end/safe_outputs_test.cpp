// Outputs that harm no other file, and that their engines take.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "tests/support/gdal_tools.hpp"
#include "tests/support/reference.hpp"

namespace heightstack::test {
namespace {

using testing::HasSubstr;

class SafeOutputsTest : public GdalTest {
 protected:
  void SetUp() override {
    GdalTest::SetUp();
    if (!IsSkipped())
      writeGrid("in.tif", {{300, 200}, {500'000, 4'000'000}}, [](Point at) { return (at.x - 500'000) / 10; });
  }

  /// Of the file as it reads back, with whatever lies beside it.
  double summitOf(const std::string& name) const { return report("info " + name)["layers"][0]["max_height"]; }
};

TEST_F(SafeOutputsTest, TwoBuildsToOneOutputLeaveARasterBesideItsOwnSidecar) {
  const std::string build =
      fmt::format("'{}' build in.tif --size 8x8 --quiet -o t.r16 --out-range", programPath().string());
  for (int attempt = 0; attempt < 30; ++attempt) {
    if (attempt % 2 == 0) shell("rm -f t.r16*");
    shell(fmt::format("({0} 0,400 & {0} 0,4000 & {0} 0,1000 && wait)", build));
    ASSERT_NEAR(summitOf("t.r16"), 281.25, 0.1) << attempt;
  }
}

TEST_F(SafeOutputsTest, WritingThroughALinkKeepsBothNamesTrue) {
  shell("mkdir real && ln -s real/t.png link.png && ln -s real/t.asc link.asc");
  for (const std::string name :
       {"link.png --out-range 0,900", "real/t.png --out-range 0,300", "link.png --out-range 0,5000"}) {
    report("build in.tif -o " + name);
    EXPECT_NEAR(summitOf("link.png"), 299.5, 0.1) << name;
    EXPECT_NEAR(summitOf("real/t.png"), 299.5, 0.1) << name;
  }
  EXPECT_TRUE(is_symlink(scratch / "link.png"));
  report("build in.tif -o link.asc");
  report("build in.tif --crs EPSG:32634 -o link.asc");
  for (const std::string name : {"link.asc", "real/t.asc"})
    EXPECT_THAT(report("info " + name)["crs"].get<std::string>(), HasSubstr("34N")) << name;
}

TEST_F(SafeOutputsTest, AProjectionFileThatWasNeverOursStaysAsItIs) {
  shell("gdalsrsinfo -o wkt1 EPSG:32633 > site.prj");
  const std::string theirs = readText(scratch / "site.prj");
  EXPECT_THAT(refusalOf("build in.tif --crs EPSG:32634 -o site.asc"), HasSubstr("site.prj"));
  EXPECT_THAT(refusalOf("build in.tif --size 9x9 --extent 80 -o site.asc"), HasSubstr("site.prj"));
  report("build in.tif -o site.asc");
  EXPECT_EQ(readText(scratch / "site.prj"), theirs);
}

TEST_F(SafeOutputsTest, PathsAreTakenAsPeopleTypeThem) {
  shell("mkdir home && cp in.tif home/Hills.tif");
  writeText(scratch / "s.toml", "[[layer]]\nfile = '~/Hills.tif'\n[[output]]\nfile = '~/o.png'");
  shell(fmt::format("export HOME=$PWD/home && '{0}' build s.toml && '{0}' build in.tif -o '~/p.png'",
                    programPath().string()));
  EXPECT_TRUE(exists(scratch / "home/o.png") && exists(scratch / "home/p.png") && !exists(scratch / "~"));

  EXPECT_THAT(refusalOf("info Home/hills.TIF"), HasSubstr("did you mean home/Hills.tif?"));
  EXPECT_THAT(refusalOf(R"(info 'C:\maps\in.tif')"), HasSubstr("Windows path"));
  EXPECT_THAT(refusalOf(R"(build in.tif -o 'C:\maps\o.png')"), HasSubstr("Windows path"));
  writeText(scratch / "s.toml", "[[layer]]\nfile = 'IN.tif'\n[[output]]\nfile = 'D:\\out\\o.png'");
  EXPECT_THAT(refusalOf("info s.toml"), HasSubstr("did you mean"));
  EXPECT_THAT(refusalOf("build s.toml"), HasSubstr("Windows path"));
  EXPECT_FALSE(exists(scratch / "D:"));
}

TEST_F(SafeOutputsTest, TilesForUnrealAreOfOneSizeAndAddUpToALandscape) {
  for (const auto& [across, down] : {std::pair(2, 2), {3, 2}, {4, 1}}) {
    shell("rm -rf tiles && mkdir tiles");
    const nlohmann::json built =
        report(fmt::format("build in.tif --preset unreal --tiles {}x{} -o tiles/t.png", across, down));
    const int width = built["unreal"]["resolution_x"];
    const int height = built["unreal"]["resolution_y"];
    const int quads = (width - 1) % 63 == 0 ? 63 : 127;
    EXPECT_EQ(std::pair((width - 1) % quads, (height - 1) % quads), std::pair(0, 0));
    for (const std::string tile : built["outputs"]) {
      const Size size = readPngFile(scratch / tile).size;
      EXPECT_EQ(std::pair(size.width * across, size.height * down), std::pair(width, height)) << tile;
    }
    EXPECT_NEAR(built["unreal"]["x_scale"].get<double>() * (width - 1), 299'000, 1e-3);
    EXPECT_EQ(report("info tiles")["width"], width);
  }
}

TEST_F(SafeOutputsTest, UnrealsNotesGoWhenTheirRawFileIsReplaced) {
  report("build in.tif --preset unreal -o t.r16");
  ASSERT_TRUE(exists(scratch / "t.json"));
  report("build in.tif --size 20x10 -o t.r16");
  EXPECT_FALSE(exists(scratch / "t.json"));
}

TEST_F(SafeOutputsTest, WhatAnEngineWouldClampIsRefused) {
  EXPECT_THAT(refusalOf("build in.tif --size 65x65 --extent 100001 --preset unity -o t.raw", 2), HasSubstr("100 km"));
  EXPECT_THAT(refusalOf("build in.tif --out-range 0,10001 --preset unity -o t.raw", 2), HasSubstr("10 km high"));
  for (const std::string extent : {"15", "6500"})
    EXPECT_THAT(refusalOf("build in.tif --size 65x65 --preset godot -o t.exr --extent " + extent, 2),
                HasSubstr("vertex spacing"));
  EXPECT_THAT(refusalOf("build in.tif --size 5000x10 --extent 5000 --preset godot -o t.exr", 2),
              HasSubstr("--tiles 2x1"));
  EXPECT_EQ(report("build in.tif --size 4097x10 --extent 4096 --preset godot -o t.exr")["width"], 4096);
}

TEST_F(SafeOutputsTest, APrintIsInMetresInGltf) {
  report("build in.tif --print-size 150 -o t.glb");
  const std::string file = readText(scratch / "t.glb");
  const nlohmann::json gltf = nlohmann::json::parse(file.substr(20, readRaw<std::uint32_t>(scratch / "t.glb")[3]));
  const int positions = gltf["meshes"][0]["primitives"][0]["attributes"]["POSITION"];
  EXPECT_NEAR(gltf["accessors"][positions]["max"][0].get<double>(), 0.15, 1e-6);
}

TEST_F(SafeOutputsTest, JsonCarriesTheNotesOrTheError) {
  writeGrid("voids.tif", {{4, 4}, {0, 0}}, [](Point at) { return at.x < 10 ? voidHeight : 5; });
  EXPECT_THAT(report("build voids.tif -o t.png --quiet")["notes"][0].get<std::string>(),
              HasSubstr("filled 4 void cells"));
  for (const auto& [arguments, status] :
       {std::pair("build absent.tif -o t.png", 1), {"info in.tif --size absent", 2}}) {
    const Outcome outcome = heightstack(std::string(arguments) + " --json");
    EXPECT_EQ(outcome.status, status);
    EXPECT_THAT(nlohmann::json::parse(outcome.out)["error"].get<std::string>(), HasSubstr("absent"));
  }
}

}  // namespace
}  // namespace heightstack::test
