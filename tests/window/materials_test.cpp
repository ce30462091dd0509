// Materials in the real window.
#include <gmock/gmock.h>

#include "app/stack/stack_file.hpp"

#include "tests/window/driver.hpp"

namespace heightstack::test {
namespace {

class MaterialsWindowTest : public WindowDriver {
 protected:
  void openWithSet() {
    writeText(scratch / "s.toml",
              "size = [257, 257]\n[[layer]]\nnoise = { wavelength = 2000 }\nrange = [-200, 600]\n[view]\nwater = 100");
    open("s.toml");
    byHeight = viewAtRest();
    click("Materials##list");
    click("Island set");
  }

  std::vector<unsigned long> viewAtRest() {
    moveTo(700, 10);  // The mouse would bring up a tooltip or a readout.
    rest();
    return view();
  }

  std::vector<unsigned long> byHeight;
};

TEST_P(MaterialsWindowTest, ASetIsAddedAdjustedPaintedAndUndoneWithoutRebuildingHeights) {
  openWithSet();
  ASSERT_EQ(stack().layers.back().name, "beach");
  const VertexBuffer::Revision revision = window->workspace().vertices()->revision();
  const std::vector<unsigned long> first = viewAtRest();
  EXPECT_NE(first, byHeight);

  click("solo 3");
  EXPECT_NE(viewAtRest(), first);
  click("solo 3");
  EXPECT_EQ(viewAtRest(), first);
  click("layer 2");
  xdotool("key ctrl+Up");
  EXPECT_EQ(stack().layers[3].name, "savanna");
  const std::vector<unsigned long> reordered = viewAtRest();
  drag(pointOf("opacity", 0.8), pointOf("opacity", 0.2));
  EXPECT_NE(viewAtRest(), reordered);
  xdotool("key ctrl+z ctrl+z");
  EXPECT_EQ(viewAtRest(), first);

  click("layer 6");
  xdotool("key k bracketright bracketright bracketright");
  drag({620, 350}, {680, 350});
  xdotool("key Escape");
  EXPECT_EQ(stack().layers[6].paints().size(), 1);
  EXPECT_NE(viewAtRest(), first);
  EXPECT_EQ(window->workspace().vertices()->revision(), revision);
  xdotool("key ctrl+s");
  const std::vector<unsigned long> painted = viewAtRest();
  open("s.toml");
  EXPECT_EQ(viewAtRest(), painted);
}

TEST_P(MaterialsWindowTest, OneActionExportsForAnEngineAndBecomesTheOutputs) {
  openWithSet();
  for (int round = 0; round < 2; ++round) {
    click("Export…##bar");
    click("Export for Unity");
    waitUntil([&] { return exists(scratch / "export/unity/color.png"); });
    xdotool("key Escape");
  }
  EXPECT_TRUE(exists(scratch / "export/unity/splat_1.png"));
  xdotool("key ctrl+s");
  const Stack saved = readStackFile(scratch / "s.toml");
  ASSERT_EQ(saved.outputs.size(), 4);
  EXPECT_TRUE(saved.outputs[0].range);
}

INSTANTIATE_TEST_SUITE_P(On, MaterialsWindowTest,
                         testing::Values(Processor{Device::cpu, Layout::table}, Processor{Device::cuda, Layout::array}),
                         processorName);

}  // namespace
}  // namespace heightstack::test
