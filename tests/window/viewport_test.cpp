// The viewport's cameras, readout, section tool and tab.
#include <gmock/gmock.h>

#include <cstdlib>
#include <glm/glm.hpp>

#include "tests/support/required.hpp"
#include "tests/window/driver.hpp"

namespace heightstack::test {
namespace {

class ViewportTest : public WindowDriver {
 protected:
  Viewport& viewport() const { return window->viewport(); }

  Cell windowPointOf(glm::dvec3 ground) const {
    const glm::ivec2 point = required(viewport().project(ground));
    return {point.x, point.y};
  }

  void hoverOver(glm::dvec3 ground) {
    const auto [x, y] = windowPointOf(ground);
    moveTo(x, y);
  }
};

TEST_P(ViewportTest, ReadsOutZoomsToPansAndFliesOverTheGroundUnderTheMouse) {
  open("hills");
  const glm::dvec3 ground(3072, 1024, 448);
  hoverOver({3072, 2048, 672});
  waitUntil([&] { return viewport().readout().has_value(); });
  EXPECT_EQ(required(viewport().readout()).cell, (Cell{48, 32}));
  EXPECT_THAT(required(viewport().readout()).heights, testing::Pointwise(testing::FloatNear(0.1), {384, 576, 672}));

  hoverOver(ground);
  const glm::dvec2 before = required(viewport().project(ground));
  const double distance = glm::distance(window->renderView().camera.eye(), ground);
  xdotool("click --repeat 4 --delay 1 4");
  EXPECT_LT(glm::distance(window->renderView().camera.eye(), ground), 0.6 * distance);
  EXPECT_LT(glm::distance(required(viewport().project(ground)), before), 4);

  xdotool("mousedown 3");
  xdotool("mousemove_relative -- -90 40");
  xdotool("mouseup 3");
  EXPECT_LT(glm::distance(required(viewport().project(ground)), before + glm::dvec2(-90, 40)), 6);

  const OrbitCamera standing = window->renderView().camera;
  xdotool("keydown w");
  xdotool("keyup w");
  const glm::dvec3 flown = window->renderView().camera.eye() - standing.eye();
  EXPECT_GT(glm::dot(glm::normalize(flown), -standing.axes()[2]), 0.999);
  rest();
  EXPECT_FALSE(viewport().screen().showsDraft());
}

TEST_P(ViewportTest, DrawsASectionFromTheTopAndSavesAScreenshot) {
  fs::create_directory(scratch / "Pictures");
  setenv("HOME", scratch.path().c_str(), 1);
  open("hills");
  xdotool("key t");
  EXPECT_EQ(viewport().project({1000, 1000, 0}), viewport().project({1000, 1000, 800}));
  xdotool("key x");
  drag(windowPointOf({500, 2048, 0}), windowPointOf({3500, 3000, 0}));
  EXPECT_TRUE(window->renderView().camera.isTopView());
  const Section section = required(window->renderView().style.section);
  EXPECT_LT(std::hypot(section.from.x - 500, section.from.y - 2048), 15);
  EXPECT_LT(std::hypot(section.to.x - 3500, section.to.y - 3000), 15);

  xdotool("key p");
  const fs::path saved = *fs::directory_iterator(scratch / "Pictures");
  EXPECT_EQ(viewport().notice(), "Saved " + saved.string());
  const Image picture = readPngFile(saved);
  ASSERT_EQ(picture.size, window->renderView().size);
  const std::size_t inPlot = 3 * Size{picture.size.width, picture.size.height - 50}.cells() + 3 * 400;
  EXPECT_EQ(picture.samples[inPlot], colourOf(stack(), 0).rgb[0]);
  xdotool("key x");
  EXPECT_FALSE(window->renderView().style.section);
}

TEST_P(ViewportTest, TheTabChangesTheLook) {
  writePngFile(scratch / "drape.png", Image::of({2, 2}, 8, [](int, int) { return 255; }, 3));
  open("hills");
  click("View tab");
  for (const char* widget :
       {"Shadows", "Water", "colouring", "colouring thickness", "thickness of", "thickness of 1"}) {
    click(widget);
  }
  const RenderStyle expected{.colouring = Colouring::thickness,
                             .mappedLayer = "1",
                             .water = window->renderView().style.water,
                             .shadows = false};
  EXPECT_TRUE(window->renderView().style == expected);
  EXPECT_NEAR(required(expected.water), 896 / 8.0, 1);

  const std::vector<unsigned long> bare = view();
  viewport().drape().ask(scratch / "drape.png");
  rest();
  EXPECT_FALSE(view() == bare);
  click("drape");
  rest();
  EXPECT_TRUE(view() == bare);
  viewport().drape().ask(scratch / "absent.png");
  waitUntil([&] { return !viewport().notice().empty(); });
  EXPECT_THAT(viewport().notice(), testing::HasSubstr("absent.png: "));
}

TEST_P(ViewportTest, RiversAndLakesFollowEdits) {
  open("hills");
  click("View tab");
  const auto bluePixels = [&] {
    rest();
    // The sky is blue too, but paler.
    return std::ranges::count_if(view(),
                                 [](unsigned long pixel) { return (pixel & 0xff) > (pixel >> 16 & 0xff) + 60; });
  };
  xdotool("key t");
  click("Rivers");
  const auto onHill = bluePixels();
  // Upside down, the hill is a pit that holds a lake.
  for (LayerSettings& layer : stack().layers) layer.scale = -1;
  EXPECT_GT(bluePixels(), onHill + 50'000);
  click("river catchment", 0.9);
  EXPECT_GT(window->renderView().style.rivers, 4096.0 * 4096 / 800);
  click("Rivers");
  EXPECT_EQ(bluePixels(), 0);
}

INSTANTIATE_TEST_SUITE_P(On, ViewportTest,
                         testing::Values(Processor{Device::cpu, Layout::table}, Processor{Device::cuda, Layout::array}),
                         processorName);

}  // namespace
}  // namespace heightstack::test
