// Brushes, and the keeping of what they paint.
#include <gmock/gmock.h>

#include <cmath>
#include <set>

#include "app/io/inputs.hpp"
#include "app/io/stack_paint.hpp"
#include "app/paint/stroke.hpp"
#include "tests/support/program.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/terrains.hpp"

namespace heightstack::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class PaintTest : public StackTest {
 protected:
  static constexpr Grid grid{{401, 401}, 1, 1};

  void SetUp() override {
    StackTest::SetUp();
    stack = stackFrom("size = [401, 401]\nextent = 400\n[[layer]]\nnoise = { wavelength = 60 }\nrange = [0, 30]");
    stack.layers.push_back({.name = "hill", .content = Paint{.image = blankPaint(grid, {}, 0)}});
  }

  Paint& paint() { return std::get<Paint>(stack.layers[1].content); }
  static std::vector<float> built(const Stack& stack) {
    ResidentTerrain terrain = terrainOf(stack, Purpose::picture);
    return heightsOf(terrain);
  }
  double heightAt(int x, int y) const { return built(stack)[(400 - y) * 401 + x]; }

  /// Reports the path in as many pieces as there are `frames`.
  void stroke(const Brush& brush, Point from, Point to, int frames = 1) {
    ResidentTerrain terrain = terrainOf(stack, Purpose::picture);
    Stroke stroke(paint().image, terrain.grid(), {}, brush,
                  [&](Rect cells) { return terrain.composite().heightsIn(cells, 1); });
    for (int frame = 0; frame <= frames; ++frame) stroke.moveTo(from + (to - from) * (1.0 * frame / frames));
    paint().image = stroke.image();
  }
  void raise(Point at) { stroke({.size = 80}, at, at + Point{30, 0}); }

  Stack reopened(const std::string& name) const { return stackOf({.paths = {scratch / name}}); }
  std::set<std::string> filesIn(const std::string& folder) const {
    std::set<std::string> names;
    for (const fs::path& file : fs::directory_iterator(scratch / folder)) names.insert(file.filename());
    return names;
  }

  Stack stack;
};

TEST_P(PaintTest, AStrokeIsTheSameAtAnyFrameRate) {
  for (const BrushKind kind :
       {BrushKind::raise, BrushKind::smooth, BrushKind::flatten, BrushKind::ramp, BrushKind::noise, BrushKind::erase}) {
    const Stack before = stack;
    stroke({kind, 70}, {50, 60}, {333, 290});
    const std::vector<float> atOnce = built(stack);
    EXPECT_NE(atOnce, built(before));
    stack = before;
    stroke({kind, 70}, {50, 60}, {333, 290}, 97);
    EXPECT_TRUE(sameHeights(built(stack), atOnce, 1e-4)) << static_cast<int>(kind);
  }
}

TEST_P(PaintTest, EachBrushDoesWhatItsNameSays) {
  const std::vector<float> untouched = built(stack);
  const double ground = heightAt(200, 200);
  stroke({.size = 100, .strength = 1}, {200, 200}, {200, 200});
  EXPECT_NEAR(heightAt(200, 200), ground + 1.2, 1e-4);
  EXPECT_EQ(heightAt(251, 200), untouched[200 * 401 + 251]);
  stroke({.size = 100, .strength = 1, .inverts = true}, {200, 200}, {200, 200});
  EXPECT_TRUE(sameHeights(built(stack), untouched, 1e-5));

  const double start = heightAt(100, 100);
  stroke({BrushKind::flatten, 60, 1, 0.2}, {100, 100}, {300, 100});
  EXPECT_NEAR(heightAt(230, 110), start, 1e-3);
  const double middle = (heightAt(100, 300) + heightAt(300, 300)) / 2;
  stroke({BrushKind::ramp, 60, 1, 0.2}, {100, 300}, {300, 300});
  EXPECT_NEAR(heightAt(200, 290), middle, 1e-3);

  const auto roughness = [&] {
    const std::vector<float> heights = built(stack);
    double sum = 0;
    for (int i = 200 * 401 + 150; i < 200 * 401 + 250; ++i)
      sum += std::abs(2 * heights[i] - heights[i - 1] - heights[i + 1]);
    return sum;
  };
  const double rough = roughness();
  stroke({BrushKind::smooth, 60, 1}, {100, 200}, {300, 200});
  EXPECT_LT(roughness(), rough / 4);

  stroke({BrushKind::erase, 2000, 1, 0}, {200, 200}, {200, 200});
  EXPECT_TRUE(sameHeights(built(stack), untouched));
  EXPECT_TRUE(paint().image->tiles().tiles().empty());
}

TEST_P(PaintTest, AStrokeSharesEveryTileThatItDoesNotTouch) {
  stroke({.size = 900}, {200, 200}, {200, 200});
  const std::shared_ptr<const PaintImage> before = paint().image;
  stroke({.size = 20}, {60, 340}, {60, 340});
  EXPECT_EQ(before->tiles().tiles().size(), 16);
  EXPECT_EQ(paint().image->tiles().changesFrom(before->tiles()).size(), 1);
}

TEST_P(PaintTest, AChangeOfGridLosesNothing) {
  raise({123, 250});
  const std::vector<float> fine = built(stack);
  stack.grid.size = {41, 41};
  saveStack(stack, scratch / "s.toml");
  stack = reopened("s.toml");
  stroke({.size = 40}, {350, 20}, {350, 20});
  stack.grid.size = {401, 401};
  EXPECT_TRUE(sameHeights(std::span<const float>(built(stack)).first(120'000), std::span(fine).first(120'000)));

  stack.grid.size = {801, 801};
  stroke({.size = 2}, {350.5, 20.5}, {350.5, 20.5});
  EXPECT_EQ(paint().image->place().lattice.transform.terms[1], 0.5);
  stack.layers[0].visible = false;
  const std::vector<float> finer = built(stack);
  EXPECT_GT(finer[300 * 801 + 280], 1);
  EXPECT_GT(finer[759 * 801 + 701] - finer[759 * 801 + 703], 0.005);
}

TEST_P(PaintTest, ItIsSavedWithTheStackAndComesAlongToAnother) {
  raise({100, 100});
  Stroke masking(blankPaint(grid, {}, 1), grid, {}, {BrushKind::erase, 50});
  masking.moveTo({120, 100});
  stack.layers[1].masks = {{.paint = Paint{.image = masking.image()}}};
  saveStack(stack, scratch / "a/s.toml");
  EXPECT_THAT(filesIn("a/s.paint"), ElementsAre("hill-mask.tif", "hill.tif"));
  saveStack(reopened("a/s.toml"), scratch / "b/t.toml");
  remove_all(scratch / "a");
  EXPECT_TRUE(sameHeights(built(reopened("b/t.toml")), built(stack)));
  ASSERT_EQ(run({"build", scratch / "b/t.toml", "--memory", "1M", "-o", scratch / "out.r32"}).status, 0);
  EXPECT_TRUE(sameHeights(readRaw<float>(scratch / "out.r32"), built(stack)));

  stack = reopened("b/t.toml");
  stack.layers[1].masks.clear();
  saveStack(stack, scratch / "b/t.toml");
  EXPECT_THAT(filesIn("b/t.paint"), ElementsAre("hill.tif"));
}

TEST_P(PaintTest, ASaveThatFailsChangesNoFile) {
  raise({100, 100});
  saveStack(stack, scratch / "s.toml");
  const std::vector<float> saved = built(stack);
  raise({300, 300});
  // The second paint's name is fine, and its folder's path leaves no room for it.
  stack.layers.push_back({.name = std::string(80, 'n'), .content = paint()});
  fs::path deep = scratch.path();
  while (deep.string().size() < 4020) deep /= std::string(20, 'd');
  create_directories(deep);
  copy(scratch / "s.toml", deep);
  copy(scratch / "s.paint", deep / "s.paint");
  EXPECT_NE(failureOf([&] { saveStack(stack, deep / "s.toml"); }), "");
  EXPECT_EQ(readText(deep / "s.toml"), readText(scratch / "s.toml"));
  EXPECT_TRUE(sameHeights(built(stackOf({.paths = {deep / "s.toml"}})), saved));
}

TEST_P(PaintTest, SavingSparesFilesOfOthers) {
  writeText(scratch / "s.paint/hill.tif", "mine");
  raise({100, 100});
  saveStack(stack, scratch / "s.toml");
  EXPECT_EQ(readText(scratch / "s.paint/hill.tif"), "mine");
  const std::vector<float> first = built(stack);
  copy(scratch / "s.toml", scratch / "kept.toml");
  raise({300, 300});
  saveStack(stack, scratch / "s.toml");
  EXPECT_TRUE(sameHeights(built(reopened("kept.toml")), first));
  EXPECT_TRUE(sameHeights(built(reopened("s.toml")), built(stack)));

  const Outcome overwriting = run({"build", scratch / "kept.toml", "-o", scratch / "s.paint/hill-2.tif"});
  EXPECT_NE(overwriting.status, 0);
  EXPECT_TRUE(sameHeights(built(reopened("kept.toml")), first));
}

TEST_P(PaintTest, PaintThatIsMissingOrCutShortStopsABuildAndIsKeptBySaving) {
  raise({100, 100});
  saveStack(stack, scratch / "s.toml");
  const std::string whole = readText(scratch / "s.paint/hill.tif");
  writeText(scratch / "s.paint/hill.tif", whole.substr(0, whole.size() / 2));
  EXPECT_THAT(failureOf([&] { built(reopened("s.toml")); }), HasSubstr("hill.tif"));
  saveStack(reopened("s.toml"), scratch / "s.toml");
  EXPECT_EQ(readText(scratch / "s.paint/hill.tif").size(), whole.size() / 2);
  remove(scratch / "s.paint/hill.tif");
  EXPECT_THAT(failureOf([&] { built(reopened("s.toml")); }), HasSubstr("hill.tif"));
  writeText(scratch / "s.paint/hill.tif", whole);
  EXPECT_TRUE(sameHeights(built(reopened("s.toml")), built(stack)));
}

INSTANTIATE_TEST_SUITE_P(On, PaintTest, testing::ValuesIn(everyDevice()), processorName);

}  // namespace
}  // namespace heightstack::test
