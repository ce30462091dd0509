// Erosion and water in the real window.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include "app/terrain/result_cache.hpp"
#include "tests/support/program.hpp"
#include "tests/support/reference.hpp"
#include "tests/window/driver.hpp"

namespace heightstack::test {
namespace {

class ErosionWindowTest : public WindowDriver {
 protected:
  void openEroded() {
    writeText(scratch / "s.toml", "size = [800, 700]\n[[layer]]\nnoise = {}\n[[layer]]\nfilter = 'erode'");
    open("s.toml");
  }

  Erode& erosion() const { return std::get<Erode>(std::get<AnyFilter>(stack().layers.back().content)); }
  int shownWidth() const { return window->workspace().vertices()->grid().size.width; }
  std::size_t erosionsRun() const { return window->workspace().resources().results->misses(); }

  std::vector<float> builtWith(double strength) const {
    const std::string setting = fmt::format("erode.filter.strength={}", strength);
    EXPECT_EQ(run({"build", scratch / "s.toml", "--set", setting, "-o", scratch / "built.r32"}).status, 0);
    return readRaw<float>(scratch / "built.r32");
  }
};

TEST_P(ErosionWindowTest, ADragFollowsCoarselyAndEndsExactAndUndoAndExportErodeNothingAgain) {
  openEroded();
  const std::size_t before = erosionsRun();
  const auto [x, y] = pointOf("filter.strength");
  moveTo(x, y);
  xdotool("mousedown 1");
  for (const int right : {10, 20, 30}) {
    const std::vector<float> last = heightsOnScreen();
    moveTo(x + right, y);
    EXPECT_LE(shownWidth(), 401);
    EXPECT_NE(heightsOnScreen(), last);
  }
  EXPECT_EQ(erosionsRun(), before);
  xdotool("mouseup 1");
  EXPECT_GT(erosion().strength, 0.6);
  EXPECT_TRUE(sameHeights(heightsOnScreen(), builtWith(erosion().strength)));
  EXPECT_EQ(erosionsRun(), before + 1);

  xdotool("key ctrl+z");
  EXPECT_TRUE(sameHeights(heightsOnScreen(), builtWith(0.5)));
  xdotool("key ctrl+e");
  click("Export");
  waitUntil([&] { return exists(scratch / "export/terrain.png"); });
  EXPECT_EQ(erosionsRun(), before + 1);
}

TEST_P(ErosionWindowTest, StoppingKeepsThePreviewUntilTheNextEdit) {
  openEroded();
  erosion().strength = 0.9;
  // The work is not collected between frames, so it counts as running however fast it is.
  window->frame();
  EXPECT_TRUE(window->workspace().progress());
  window->workspace().stopWork();
  settle();
  EXPECT_FALSE(window->places().contains("Stop"));
  EXPECT_LT(shownWidth(), 800);
  erosion().strength = 0.7;
  window->frame();
  // A frame shows its panels before it collects the work.
  window->frame();
  EXPECT_TRUE(window->places().contains("Stop"));
  settle();
  EXPECT_TRUE(sameHeights(heightsOnScreen(), builtWith(0.7)));
}

TEST_P(ErosionWindowTest, FiltersMasksAndMapsOfWaterWorkWithTheirFirstValues) {
  open("hills");
  const auto add = [&](const std::string& filter) {
    for (const std::string& item : {std::string("Add"), std::string("Filter"), "add " + filter}) click(item);
  };
  for (const char* filter : {"fill-pits", "talus", "breach"}) add(filter);
  click("set filter.max_depth");
  EXPECT_GT(std::get<Breach>(std::get<AnyFilter>(stack().layers.back().content)).maxDepth, 10);
  add("erode");
  click("set filter.size");
  click("set filter.sea_level");
  EXPECT_EQ(erosion().size, 510) << "about an eighth of the terrain";
  add("blur");
  for (const char* part : {"set mask.flow", "set mask.wear", "set mask.deposit"}) {
    click(part);
    const Piece weights = Piece::fresh({0, 0, 65, 65}, SampleType::f32);
    window->workspace().liveTerrain()->composite().buildWeights(weights, 7);
    EXPECT_LT(weights.range().low, 0.05) << part;
    EXPECT_EQ(weights.range().high, 1) << part;
    click(part);
  }

  xdotool("key ctrl+e");
  // The mask's layer, which moves no soil, must not stay chosen for the wear.
  for (const std::string map : {"mask", "wear", "deposit", "flow", "basins", "pit-depth"}) {
    click("output.map");
    click("choose " + map);
    const fs::path file = stack().outputs[0].file;
    fs::remove(file);
    click("Export");
    waitUntil([&] { return exists(file); });
  }
  EXPECT_EQ(stack().outputs[0].file.extension(), ".tif");
  EXPECT_EQ(window->workspace().error(), "");
}

TEST(PreviewSizeTest, StartsAsCoarseAsTheWorkNeedsAndFollowsTheMachine) {
  using std::chrono::milliseconds;
  PreviewSize size({2049, 2049}, Device::cpu);
  size.start(0);
  EXPECT_EQ(size.next(), 513);
  size.start(200 * Size{2049, 2049}.cells());
  EXPECT_EQ(size.next(), 257);
  for (const int time : {45, 45, 20, 45}) size.took(milliseconds(time));
  EXPECT_EQ(size.next(), 257);
  size.took(milliseconds(120));
  EXPECT_EQ(size.next(), 129);
  size.start(0);
  EXPECT_EQ(size.next(), 129);
  size.took(milliseconds(2));
  size.start(0);
  EXPECT_EQ(size.next(), 257);
}

INSTANTIATE_TEST_SUITE_P(On, ErosionWindowTest,
                         testing::Values(Processor{Device::cpu, Layout::table}, Processor{Device::cuda, Layout::array}),
                         processorName);

}  // namespace
}  // namespace heightstack::test
