// Stack files, as people write them and as every command takes them.
#include "app/stack/stack_file.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "app/support/system.hpp"
#include "tests/support/gdal_tools.hpp"
#include "tests/support/reference.hpp"

namespace heightstack::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class StackFileTest : public GdalTest {
 protected:
  void SetUp() override {
    writePngFile(scratch / "in/1_base.png", Image::rough({40, 30}, 16, 1));
    writePngFile(scratch / "in/2_rock.png", Image::rough({20, 20}, 8, 2));
    writePngFile(scratch / "in/2_rock_mask.png", Image::rough({9, 9}, 8, 3));
  }

  std::vector<float> heights(const std::string& arguments) const {
    report("build -o out.r32 " + arguments);
    return readRaw<float>(scratch / "out.r32");
  }
};

TEST_F(StackFileTest, BuildWritesOneFromAFolderThatGivesTheSameHeights) {
  for (const char* tile : {"x0_y0", "x1_y0"}) {
    writePngFile(scratch / (std::string("in/3_set/t_") + tile + ".png"), Image::rough({8, 8}, 16, tile[1]));
    writePngFile(scratch / (std::string("in/4_loose_") + tile + ".png"), Image::rough({5, 8}, 16, tile[1]));
  }
  report("build in --range 0,900 --blend max -o in/s.toml");
  const std::string text = readText(scratch / "in/s.toml");
  EXPECT_THAT(text, AllOf(HasSubstr("version = 2\nextent = 4096\nsize = [40, 30]\n"), HasSubstr("file = \"3_set\"\n"),
                          HasSubstr("mask = { file = \"2_rock_mask.png\" }"), HasSubstr("\"4_loose_x1_y0.png\",\n]")));
  const std::vector<float> expected = heights("in --range 0,900 --blend max");
  EXPECT_THAT(heightstack("build in --range 0,900 --blend max -o in/s.toml").err, HasSubstr("only when it is named"));
  EXPECT_THAT(heightstack("build in -o in/s.toml").err, HasSubstr("it holds another stack"));
  shell("rm in/s.toml; ln -s in link");
  report("build link --range 0,900 --blend max -o link/s.toml");
  EXPECT_EQ(readText(scratch / "in/s.toml"), text);
  shell("mv in moved");
  EXPECT_TRUE(sameHeights(heights("moved/s.toml"), expected));
  EXPECT_EQ(report("probe moved/s.toml --at 3,2")["layers"][3]["height_after"], expected[83]);
  EXPECT_EQ(report("info moved/s.toml")["layers"][2]["tiles"], 2);
  EXPECT_THAT(heightstack("build moved/s.toml -o moved/s.toml").err, HasSubstr("is one of the inputs"));
}

TEST_F(StackFileTest, TypedOptionsBeatTheTopLevelAndALayersOwnKeysBeatThem) {
  writeText(
      scratch / "s.toml",
      "size = [11, 6]\nextent = 100\nrange = [0, 10]\nlayers = 1\n[[layer]]\nfile = 'in/1_base.png'\n"
      "[[layer]]\nfile = 'in/2_rock.png'\nrange = [0, 5]\n[[output]]\nfile = 'export/t.png'\nout_range = [-1, 99]");
  const nlohmann::json own = report("info s.toml");
  EXPECT_EQ(std::tuple(own["cell_size"][0], own["layers"][0]["range"][1], own["layers"][1]["used"]),
            std::tuple(10, 10, false));
  const nlohmann::json typed = report("info s.toml --cell-size 5 --range 0,20 --layers 2");
  EXPECT_EQ(std::tuple(typed["width"], typed["height"], typed["layers"][1]["used"]), std::tuple(21, 11, true));
  EXPECT_EQ(std::tuple(typed["layers"][0]["range"][1], typed["layers"][1]["range"][1]), std::tuple(20, 5));
  EXPECT_EQ(report("build s.toml")["out_range"][1], 99);
  EXPECT_EQ(readPngFile(scratch / "export/t.png").size, (Size{11, 6}));
  EXPECT_EQ(heightstack("build in").status, 2);
}

TEST_F(StackFileTest, MistakesGetTheLineAndTheCause) {
  const std::pair<const char*, const char*> mistakes[] = {
      {"opacty = 1", R"(:4: unknown key "opacty"; the nearest known key is "opacity")"},
      {"wavelength = 3", "it belongs in a layer's noise"},
      {"mask = { slop = [1, 2] }", R"(:4: unknown key "slop"; the nearest known key is "slope")"},
      {"opacity = 80", R"(:4: "opacity" must be a number from 0 to 1)"},
      {"offset = nan", R"(:4: "offset" must be a number)"},
      {"feather = '20 m'", "with no quotes or unit"},
      {"blend = 'screen'", "smooth-max, not \"screen\""},
      {"range = [1, 2, 3]", R"(:4: "range" must be [LOW, HIGH])"},
      {"place = { x = 1, y = 2 }", R"(:4: "width" is missing)"},
      {"constant = 3", ":2: a layer has one source, and this has 2"},
      {"scale = 1,5", ":4: "},
      {R"(mask = "in\rock.png")", R"(:4: "mask" must be a path with /)"},
      {"mask = 'nowhere.png'", "nowhere.png: No such file"},
      {"[[layers]]", ":4: each layer stands under [[layer]]"}};
  for (const auto& [line, message] : mistakes) {
    writeText(scratch / "s.toml", std::string("version = 2\n[[layer]]\nfile = 'in/1_base.png'\n") + line + "\n");
    const Outcome outcome = heightstack("build s.toml -o out.png");
    EXPECT_EQ(outcome.status, 1) << line;
    EXPECT_THAT(outcome.err, AllOf(HasSubstr("s.toml:"), HasSubstr(message)));
  }
  writeText(scratch / "s.toml", "version = 3\nnew_key = 1");
  EXPECT_THAT(heightstack("info s.toml").err, HasSubstr("s.toml:1: this program reads stack files of versions 1 to 2"));
}

TEST_F(StackFileTest, SavingKeepsCommentsAndChangesOnlyWhatWasEdited) {
  const std::string top = "# Island\r\nversion = 2\r\nextent  = 8e3   # wide\r\n";
  const std::string base =
      "\r\n# The ground\r\n[[layer]]\r\nfile = 'in\\1_base.png'\r\nrange = [\r\n  0, # sea\r\n  900,\r\n]\r\n# scale = "
      "2\r\n";
  const std::string head = "\r\n[[layer]] # \"detail\"\r\nname = \"a # b\"\r\nblend = \"ADD\"\r\nconstant = 1_000\r\n";
  writeText(scratch / "s.toml", top + base + head + "opacity = 0.50  # half\r\n\r\n# The end\r\n");
  const std::string original = readText(scratch / "s.toml");
  Stack stack = readStackFile(scratch / "s.toml");
  EXPECT_EQ(stack.layers[0].content, Content(RasterSource{canonical(scratch / "in/1_base.png")}));
  writeStackFile(stack, scratch / "s.toml");
  EXPECT_EQ(readText(scratch / "s.toml"), original);

  std::swap(stack.layers[0], stack.layers[1]);
  stack.layers[0].opacity = 0.1;
  stack.layers[0].visible = false;
  writeStackFile(stack, scratch / "s.toml");
  EXPECT_EQ(readText(scratch / "s.toml"),
            top + head + "opacity = 0.1  # half\r\nvisible = false\r\n" + base + "\r\n# The end\r\n");
}

TEST_F(StackFileTest, SavingKeepsCommentsOfAnyLength) {
  std::string text = "version = 2\n";
  for (const std::size_t length : {124, 125, 126, 300, 20'000})
    text += "[[layer]]\n# " + std::string(length, 'x') + "\nconstant = 1\n";
  writeText(scratch / "s.toml", text);
  EXPECT_EQ(stackFileText(readStackFile(scratch / "s.toml"), scratch / "s.toml"), text);
}

TEST_F(StackFileTest, TablesMayBeWrittenInAnyOfTomlsWays) {
  writeText(scratch / "s.toml",
            "[[layer]]\nconstant = 1\nplace.x = 1 # east\nplace.y = 2\nplace.width = 3\n\n"
            "[layer.mask]\n# steep\nslope = [1, 2]\n");
  const Stack spread = readStackFile(scratch / "s.toml");
  writeStackFile(spread, scratch / "s.toml");
  EXPECT_EQ(readText(scratch / "s.toml"),
            "version = 2\n[[layer]]\nconstant = 1\n# east\nplace = { x = 1, y = 2, width = 3 }\n"
            "# steep\nmask = { slope = [1, 2] }\n");
  writeText(scratch / "s.toml", "layer = [{ constant = 1, place = { x = 1, y = 2, width = 3 }, mask.slope = [1, 2] }]");
  writeStackFile(readStackFile(scratch / "s.toml"), scratch / "s.toml");
  EXPECT_TRUE(readStackFile(scratch / "s.toml") == spread);
}

TEST_F(StackFileTest, TheSampleBuildsAndShowsOffItsLayers) {
  const nlohmann::json info = report("info '" + (sampleFolder() / "stack.toml").string() + "'");
  EXPECT_THAT(info["layers"].dump(),
              AllOf(HasSubstr("noise"), HasSubstr("erode"), HasSubstr("constant"), HasSubstr("placed")));
  EXPECT_TRUE(info["notes"].empty());
  for (const nlohmann::json& layer : info["layers"]) {
    EXPECT_GT(layer["volume_added"].get<double>() + layer["volume_removed"].get<double>(), 0) << layer["name"];
  }
}

using RasterStatsTest = GdalTest;

/// A survey of 2 m in another CRS, 37 m too high, on a DEM of 10 m.
TEST_F(RasterStatsTest, IsPatchedIntoADemWithNoCliffAndKeepsItsGridWhenReordered) {
  const auto ground = [](Point at) { return 500 + 0.05 * (at.x - 500000) + 0.02 * (at.y - 5000000); };
  writeGrid("dem.tif", {{400, 300}, {500000, 5003000}}, ground);
  writeGrid("utm.tif", {{300, 250}, {501500, 5002000}, 2},
            [&](Point at) { return ground(at) + 37 + 2 * std::sin(at.x / 30); });
  shell("gdalwarp -q -t_srs EPSG:32632 -r bilinear -dstnodata nan utm.tif survey.tif");
  report("build dem.tif survey.tif --blend replace -o s.toml");
  const std::string text = readText(scratch / "s.toml");
  EXPECT_THAT(text,
              HasSubstr("size = [400, 300]\ncrs = \"EPSG:32633\"\nbounds = [500000, 5000000, 504000, 5003000]\n"));
  const std::vector<float> dem = build("dem.tif");
  const auto steepestStep = [&](const std::vector<float>& heights) {
    float step = 0;
    for (std::size_t i = 400; i < dem.size(); ++i) {
      for (const std::size_t other : {i - 1, i - 400})
        step = std::max(step, std::abs(heights[i] - dem[i] - heights[other] + dem[other]));
    }
    return step;
  };
  EXPECT_TRUE(sameHeights(build("s.toml"), build("dem.tif survey.tif --blend replace")));
  EXPECT_GT(steepestStep(build("s.toml")), 35);

  writeText(scratch / "s.toml", text + "align = 'median'\nfeather = 100\n");
  const std::vector<float> patched = build("s.toml");
  EXPECT_LT(steepestStep(patched), 0.8);
  EXPECT_NEAR(patched[125 * 400 + 180] - dem[125 * 400 + 180], 2 * std::sin(501805.0 / 30), 0.4);
  EXPECT_NEAR(report("build s.toml -o out.tif")["aligned"][0]["median_offset"], 37, 0.3);

  Stack stack = readStackFile(scratch / "s.toml");
  std::swap(stack.layers[0], stack.layers[1]);
  stack.layers[1].blend = Blend::replace;
  writeStackFile(stack, scratch / "s.toml");
  EXPECT_TRUE(sameHeights(build("s.toml"), dem));
}

TEST_F(RasterStatsTest, MayCrossDatumsOnceItHasAnOffsetAndMayNameABand) {
  writeGrid("a.tif", {{4, 4}, {500000, 5000000}, 10, "EPSG:32633+5773"}, [](Point /*at*/) { return 100; });
  writeGrid(
      "b.tif", {{4, 4}, {500000, 5000000}, 10, "EPSG:32633+3855"}, [](Point /*at*/) { return 50; },
      "-b 1 -b 1 -scale_2 0 1 0 3");
  const std::string layers = "[[layer]]\nfile = 'a.tif'\n[[layer]]\nfile = 'b.tif'\nblend = 'replace'\n";
  writeText(scratch / "s.toml", layers);
  EXPECT_THAT(heightstack("build s.toml -o out.tif").err,
              AllOf(HasSubstr("s.toml:3: "), HasSubstr("would mix the two")));
  writeText(scratch / "s.toml", layers + "offset = 0\nband = 2");
  EXPECT_THAT(build("s.toml"), testing::Each(150));
  EXPECT_THAT(heightstack("info s.toml").out, Not(HasSubstr("the first of its")));
}

}  // namespace
}  // namespace heightstack::test
