// Editing in the real window.
#include <gmock/gmock.h>

#include "tests/support/program.hpp"
#include "tests/support/reference.hpp"
#include "tests/window/driver.hpp"

namespace heightstack::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class EditorTest : public WindowDriver {
 protected:
  std::vector<std::string> names() const {
    std::vector<std::string> found;
    for (const LayerSettings& layer : stack().layers) found.push_back(layer.name);
    return found;
  }

  Placement place() const { return stack().layers.back().place.value_or(Placement{}); }
  static Cell beside(Cell point, int right, int down) { return {point.column + right, point.row + down}; }
};

TEST_P(EditorTest, TheLayerCountChangesOnlyWhatIsShownUnlessTheStackHasALimit) {
  open("hills");
  click("layer count", 0.38);
  EXPECT_EQ(summit(), 512);
  EXPECT_FALSE(window->workspace().document().isModified());
  EXPECT_EQ(window->workspace().stackToSave().layerLimit, std::nullopt);

  Stack limited = window->workspace().stackToSave();
  limited.layerLimit = 2;
  writeStackFile(limited, scratch / "limited.toml");
  window.reset();
  open("limited.toml");
  click("layer count", 0.38);
  EXPECT_EQ(window->workspace().stackToSave().layerLimit, 1);
}

TEST_P(EditorTest, AsksHowASecondSurfaceCombinesAndWhatGreysMean) {
  for (const auto& [name, metres] : {std::pair("surveys/1.r32", 300.0f), {"surveys/2.r32", 310.0f}}) {
    writeRaw(scratch / name, std::vector(64, metres));
    writeText(scratch / (name + std::string(".json")), R"({"transform": [5000, 10, 0, 9000, 0, -10]})");
  }
  writePngFile(scratch / "surveys/3.png", Image::of({8, 8}, 8, [](int, int) { return 255; }));
  open("surveys");
  settle();
  click("Use this range");
  EXPECT_EQ(stack().layers[2].range, defaultRange);
  settle();
  click("Max");
  EXPECT_EQ(summit(), 512);
  EXPECT_EQ(stack().layers[1].blend, Blend::max);
  click("visible 2");
  EXPECT_EQ(summit(), 310) << "no question is left in the way";
}

TEST_P(EditorTest, ExportsInTheBackgroundAndSavesTheOutputsWithTheirRangePinned) {
  open("hills");
  xdotool("key ctrl+s");
  type("../saved");
  xdotool("key ctrl+e");
  click("set output.tiles");
  click("Add an output");
  click("format");
  click(".glb");
  click("Export all");
  waitUntil([&] { return exists(scratch / "export/terrain2.glb"); });
  const std::string tile = readText(scratch / "export/terrain_x1_y1.png");
  xdotool("key ctrl+s");
  EXPECT_THAT(readText(scratch / "saved.toml"), HasSubstr("out_range = ["));
  remove_all(scratch / "export");
  ASSERT_EQ(run({"build", scratch / "saved.toml"}).status, 0);
  EXPECT_EQ(readText(scratch / "export/terrain_x1_y1.png"), tile);
  EXPECT_TRUE(exists(scratch / "export/terrain2.glb"));
}

TEST_P(EditorTest, GoesOnAtALowerResolutionOnceMemoryIsFullAndStillExportsEveryCell) {
  for (const char* name : {"large/a.r32", "b.r32"}) writeRaw(scratch / name, std::vector<float>(300 * 300, 5));
  open("large", 4'000'000);
  EXPECT_FALSE(window->places().contains("reduced"));
  drop("b.r32");
  waitUntil([&] { return window->places().contains("reduced"); });
  EXPECT_EQ(summit(), 10);
  EXPECT_EQ(window->workspace().error(), "");
  xdotool("key ctrl+e");
  click("Export");
  waitUntil([&] { return exists(scratch / "large_export/terrain.png"); });
  EXPECT_EQ(readPngFile(scratch / "large_export/terrain.png").size, (Size{300, 300}));
}

TEST_P(EditorTest, EditsAndSavesWhatBuildThenGives) {
  open("hills");
  writePngFile(scratch / "bump.png", Image::rough({33, 33}, 16, 1));
  drop("bump.png");
  click("set place");
  drag(pointOf("opacity"), beside(pointOf("opacity"), -50, 0));
  EXPECT_NEAR(stack().layers[3].opacity, 0.5, 0.1);
  const Placement start = place();
  drag(pointOf("move"), beside(pointOf("move"), 60, 20));
  EXPECT_GT(place().x, start.x + 100);
  xdotool("key ctrl+z");
  EXPECT_EQ(place(), start) << "a drag is one step";
  xdotool("key ctrl+shift+z");
  drag(pointOf("turn"), beside(pointOf("turn"), -60, 0));
  EXPECT_GT(place().rotate, 10);
  drag(pointOf("size"), beside(pointOf("size"), -40, 20));
  EXPECT_GT(place().width, start.width);

  click("set mask.slope");
  xdotool("key ctrl+d");
  xdotool("key F2");
  type("twin");
  drag(pointOf("layer 4"), pointOf("layer 1"));
  click("layer 3");
  xdotool("key Delete");
  EXPECT_THAT(names(), ElementsAre("0", "twin", "1", "bump"));
  click("Add");
  click("Noise");

  xdotool("key ctrl+s");
  type("../saved");
  EXPECT_EQ(xdotool("search --name Heightstack getwindowname"), "saved.toml - Heightstack\n");
  ASSERT_EQ(run({"build", scratch / "saved.toml", "-o", scratch / "built.r32", "--device", "cpu"}).status, 0);
  EXPECT_TRUE(sameHeights(heightsOnScreen(), readRaw<float>(scratch / "built.r32")));
}

TEST_P(EditorTest, GroupsFiltersAndMasksAreMadeWithTheMouseAndSavedAsShown) {
  open("hills");
  xdotool("keydown ctrl");
  click("layer 1");
  xdotool("keyup ctrl");
  xdotool("key ctrl+g");
  EXPECT_THAT(names(), ElementsAre("0", "1", "2", "group"));
  EXPECT_EQ(summit(), 896);
  click("own terrain");
  click("layer 2");
  click("Add");
  click("Filter");
  click("add blur");
  EXPECT_EQ(stack().layers[3].depth, 1);
  std::get<Blur>(std::get<AnyFilter>(stack().layers[3].content)).radius = 200;
  settle();
  EXPECT_LT(summit(), 896);
  click("set mask.aspect");
  EXPECT_EQ(summit(), 896) << "the summit faces no way";
  const std::vector<unsigned long> plain = view();
  xdotool("key m");
  EXPECT_EQ(window->viewport().renderView().style.mappedLayer, "blur");
  EXPECT_NE(view(), plain);
  xdotool("key m");
  EXPECT_EQ(window->viewport().renderView().style.colouring, RenderStyle().colouring);
  click("fold 4");
  EXPECT_FALSE(window->places().contains("layer 2"));

  xdotool("key ctrl+s");
  type("../saved");
  EXPECT_THAT(readText(scratch / "saved.toml"),
              testing::AllOf(HasSubstr("  [[layer.layer]]"), HasSubstr("aspect = [315, 45]")));
  ASSERT_EQ(run({"build", scratch / "saved.toml", "-o", scratch / "built.r32", "--device", "cpu"}).status, 0);
  EXPECT_TRUE(sameHeights(heightsOnScreen(), readRaw<float>(scratch / "built.r32")));
}

TEST_P(EditorTest, ASlowFilterShowsAPreviewWhileItRunsInTheBackgroundAndEndsExact) {
  writeText(scratch / "s.toml", "size = [1100, 1000]\n[[layer]]\nnoise = {}\n[[layer]]\nfilter = 'tileable'");
  open("s.toml");
  const auto shownWidth = [&] { return window->workspace().vertices()->grid().size.width; };
  for (const double scale : {2, 3, 4}) {
    stack().layers[0].scale = scale;
    window->frame();
    EXPECT_LT(shownWidth(), 1100);
  }
  settle();
  EXPECT_EQ(shownWidth(), 1100);
  ASSERT_EQ(run({"build", scratch / "s.toml", "--set", "noise.scale=4", "-o", scratch / "built.r32"}).status, 0);
  EXPECT_TRUE(sameHeights(heightsOnScreen(), readRaw<float>(scratch / "built.r32")));
}

TEST_P(EditorTest, ShowsOneLayerSolo) {
  open("hills");
  click("solo 1");
  EXPECT_EQ(summit(), 256);
  EXPECT_FALSE(window->workspace().document().isModified());
  xdotool("key ctrl+z");
  EXPECT_EQ(summit(), 896);
}

TEST_P(EditorTest, AsksBeforeLosingWorkAndRecoversItAfterACrash) {
  open("hills");
  click("visible 2");
  drop("plain");
  click("Cancel");
  xdotool("key ctrl+q");
  EXPECT_FALSE(window->isClosing());
  EXPECT_EQ(summit(), 768);

  // A window that ends without an answer leaves what a crash would.
  open("plain");
  click("Recover");
  EXPECT_EQ(summit(), 768);
  xdotool("key ctrl+q");
  click("Don't save");
  EXPECT_TRUE(window->isClosing());
  open("plain");
  EXPECT_FALSE(window->places().contains("Recover"));
  click("File");
  click("Open recent");
  click("recent hills");
  EXPECT_EQ(summit(), 896);
}

TEST_P(EditorTest, FollowsItsFilesAndRelinksOneThatIsMissing) {
  const auto replace = [&](const std::string& name, const std::string& bytes) {
    writeText(scratch / "next", bytes);
    fs::rename(scratch / "next", scratch / name);
  };
  const std::string toml =
      "size = [65, 65]\nextent = 4096\n[[layer]]\nfile = 'hills/0.png' # mine\n[[layer]]\nfile = 'gone/2.png'\n";
  writeText(scratch / "s.toml", toml);
  open("s.toml");
  EXPECT_EQ(summit(), 512);
  replace("hills/0.png", readText(scratch / "hills/1.png"));
  waitUntil([&] { return summit() == 256; });
  replace("s.toml", toml + "[[layer]]\nconstant = 4\n");
  waitUntil([&] { return summit() == 260; });
  replace("s.toml", toml + "[[layer]]\nconstant =");
  waitUntil([&] { return !window->workspace().error().empty(); });
  EXPECT_THAT(window->workspace().error(), HasSubstr("s.toml:8: "));
  EXPECT_EQ(summit(), 260);

  xdotool("key ctrl+s");
  click("Cancel");
  EXPECT_THAT(readText(scratch / "s.toml"), testing::EndsWith("constant =")) << "it holds text that was never loaded";
  xdotool("key ctrl+s");
  click("Save over it");
  EXPECT_THAT(readText(scratch / "s.toml"), testing::AllOf(HasSubstr("'gone/2.png'"), HasSubstr("# mine")));
  click("layer 1");
  click("Relink…");
  type("hills/2.png");
  EXPECT_EQ(summit(), 388);
  replace("s.toml", toml);
  waitUntil([&] { return window->places().contains("Reload"); });
  EXPECT_EQ(summit(), 388) << "unsaved work stays until the user says otherwise";
  click("Reload");
  EXPECT_EQ(summit(), 256);
}

TEST_P(EditorTest, UndoFindsTheGridThatAStepHadEvenPastOneThatFailed) {
  const auto size = [&] { return window->workspace().liveTerrain()->terrain().grid().size; };
  writePngFile(scratch / "wide.png", Image::rough({90, 40}, 16, 1));
  writeText(scratch / "s.toml", "[[layer]]\nfile = 'hills/0.png'");
  open("s.toml");
  const Size first = size();
  writeText(scratch / "s.toml", "[[layer]]\nfile = 'wide.png'");
  waitUntil([&] { return size() == Size{90, 40}; });
  stack().grid.crs = "EPSG:99999";
  waitUntil([&] { return !window->workspace().error().empty(); });
  xdotool("key ctrl+z");
  xdotool("key ctrl+z");
  EXPECT_EQ(size(), first);
  EXPECT_EQ(summit(), 512);
}

TEST_P(EditorTest, TakesADecimalCommaAndAsksBeforeLosingAStackWhoseFileIsGone) {
  writeText(scratch / "s.toml", "size = [9, 9]\n[[layer]]\nconstant = 1");
  open("s.toml");
  xdotool("keydown ctrl");
  click("constant");
  xdotool("keyup ctrl");
  type("12,5");
  EXPECT_EQ(stack().layers[0].content, Content(12.5));
  xdotool("key ctrl+s");
  remove(scratch / "s.toml");
  xdotool("key ctrl+q");
  EXPECT_FALSE(window->isClosing());
}

TEST_P(EditorTest, ADragThatIsSlowShowsAPreviewAndEndsExact) {
  writeText(scratch / "s.toml",
            "size = [1200, 1000]\n[[layer]]\nconstant = 1\n[[layer]]\nconstant = 50\nalign = 'median'\noffset = 0\n"
            "[[layer]]\nfilter = 'tileable'");
  open("s.toml");
  click("layer 1");
  const Cell from = pointOf("offset");
  moveTo(from.column, from.row);
  xdotool("mousedown 1");
  moveTo(from.column + 40, from.row);
  EXPECT_LT(window->workspace().vertices()->grid().size.width, 700);
  const float previewed = summit();
  xdotool("mouseup 1");
  EXPECT_EQ(window->workspace().vertices()->grid().size.width, 1200);
  EXPECT_EQ(summit(), std::round(2 + stack().layers[1].offset.value_or(0)));
  EXPECT_EQ(summit(), previewed);
  EXPECT_GT(previewed, 3);
}

INSTANTIATE_TEST_SUITE_P(On, EditorTest,
                         testing::Values(Processor{Device::cpu, Layout::table}, Processor{Device::cuda, Layout::array}),
                         processorName);

}  // namespace
}  // namespace heightstack::test
