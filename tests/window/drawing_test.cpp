// Shapes, brushes and the newcomer's way, in the real window.
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <imgui.h>

#include "tests/support/program.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/required.hpp"
#include "tests/window/driver.hpp"

namespace heightstack::test {
namespace {

class DrawingTest : public WindowDriver {
 protected:
  void openHills() {
    writeText(scratch / "s.toml",
              "size = [201, 201]\nextent = 1000\n[[layer]]\nnoise = { wavelength = 700 }\nrange = [0, 80]");
    open("s.toml");
  }

  Cell pixelOf(Point ground) const {
    const double height = window->workspace().vertices()->heightAt({ground.x, ground.y});
    const glm::dvec2 pixel = required(window->viewport().project({ground.x, ground.y, height}));
    return {static_cast<int>(pixel.x), static_cast<int>(pixel.y)};
  }

  void draw(const std::string& tool, const std::vector<Point>& points) {
    click(tool);
    for (const Point point : points) {
      const auto [x, y] = pixelOf(point);
      moveTo(x, y);
      xdotool("click 1");
    }
    xdotool("key Return");
  }

  void brush(Point from, Point to) { drag(pixelOf(from), pixelOf(to)); }
  double heightAt(Point ground) const { return window->workspace().vertices()->heightAt({ground.x, ground.y}); }
  const ShapePoints& points() const { return stack().layers.back().shape()->points; }

  void expectBuildAgrees(const std::string& name) const {
    ASSERT_EQ(run({"build", scratch / name, "-o", scratch / "built.r32"}).status, 0);
    EXPECT_TRUE(sameHeights(heightsOnScreen(), readRaw<float>(scratch / "built.r32")));
  }
};

TEST_P(DrawingTest, ARoadIsDrawnEditedAndBuiltAlike) {
  openHills();
  draw("Road", {{150, 200}, {500, 400}, {850, 300}});
  ASSERT_EQ(points().size(), 3);
  EXPECT_LT((points()[1].at - Point{500, 400}).length(), 10);
  const std::vector<float> drawn = heightsOnScreen();

  drag(pointOf("point 1"), pixelOf({500, 650}));
  EXPECT_LT((points()[1].at - Point{500, 650}).length(), 40);
  xdotool("key ctrl+z");
  EXPECT_TRUE(sameHeights(heightsOnScreen(), drawn));
  drag(pointOf("before point 2"), pixelOf({700, 600}));
  EXPECT_EQ(points().size(), 4);
  click("point 1");
  xdotool("key Delete");
  EXPECT_EQ(points().size(), 3);

  for (const std::string point : {"point 0", "point 2"}) {
    click(point);
    xdotool("click 3");
    click("Pin its height");
    xdotool("key Escape");
  }
  EXPECT_FALSE(window->places().contains("trouble"));
  std::get<Shape>(stack().layers.back().content).points[2].height = required(points()[0].height) + 200;
  settle();
  EXPECT_TRUE(window->places().contains("trouble"));
  xdotool("key ctrl+s");
  expectBuildAgrees("s.toml");
}

TEST_P(DrawingTest, SculptingIsOneStepAStrokeAndSurvivesACrashAndSaveAs) {
  openHills();
  const std::vector<float> untouched = heightsOnScreen();
  const double ground = heightAt({500, 500});
  const glm::dvec3 eye = window->renderView().camera.eye();
  xdotool("key b bracketright bracketright");
  brush({300, 500}, {700, 500});
  EXPECT_GT(heightAt({500, 500}), ground + 1);
  const std::vector<float> raised = heightsOnScreen();
  const double before = heightAt({500, 250});
  xdotool("keydown ctrl");
  brush({470, 250}, {530, 250});
  xdotool("keyup ctrl");
  EXPECT_LT(heightAt({500, 250}), before - 1);
  xdotool("key ctrl+z");
  EXPECT_TRUE(sameHeights(heightsOnScreen(), raised));
  xdotool("key ctrl+z");
  EXPECT_TRUE(sameHeights(heightsOnScreen(), untouched));
  xdotool("key ctrl+y ctrl+d ctrl+z");
  EXPECT_EQ(window->renderView().camera.eye(), eye);

  EXPECT_FALSE(exists(scratch / "s.paint"));
  open("plain");
  click("Recover");
  EXPECT_TRUE(sameHeights(heightsOnScreen(), raised));
  xdotool("key ctrl+shift+s");
  click("New folder");
  type("new");
  click("file name");
  type("t");
  EXPECT_TRUE(exists(scratch / "new/t.paint/sculpting.tif"));
  expectBuildAgrees("new/t.toml");
}

TEST_P(DrawingTest, AMaskIsPaintedAndOutlined) {
  openHills();
  const double inside = heightAt({500, 500});
  const double outside = heightAt({500, 900});
  window->workspace().document().add({{.name = "slab", .content = 10.0}});
  click("Paint mask");
  brush({300, 500}, {700, 500});
  EXPECT_GT(heightAt({500, 500}), inside + 5);
  EXPECT_EQ(heightAt({500, 900}), outside);
  const double painted = heightAt({650, 500});
  draw("Outline", {{100, 100}, {570, 100}, {570, 900}, {100, 900}});
  EXPECT_LT(heightAt({650, 500}), painted - 5);
  xdotool("key ctrl+s");
  expectBuildAgrees("s.toml");
}

TEST_P(DrawingTest, AnIslandGetsAVillageAndReopensWithItsSea) {
  open("plain");
  click("New…");
  click("Island");
  EXPECT_EQ(window->renderView().style.water, 0);
  draw("River", {{2500, 700}, {2300, 1200}, {2000, 1700}});
  EXPECT_GT(points().front().at.y, points().back().at.y) << "it starts at its higher end";
  draw("Pad", {{2600, 1500}, {2850, 1550}, {2800, 1750}, {2580, 1700}});
  draw("Road", {{3100, 1100}, {2700, 1250}, {2720, 1600}});
  EXPECT_EQ(stack().layers.size(), 7);
  xdotool("key ctrl+s");
  type(scratch / "island.toml");
  expectBuildAgrees("island.toml");
  open("island.toml");
  EXPECT_EQ(window->renderView().style.water, 0);
}

TEST_P(DrawingTest, ASmallWindowHoldsEverythingAndEscapeClosesWhatIsOpen) {
  openHills();
  xdotool("search --name Heightstack windowsize --sync 800 600");
  const auto expectAllFits = [&] {
    for (const auto& [name, place] : window->places()) EXPECT_LE(place.right, 800) << name;
  };
  for (const char* widget : {"Section", "+", "layer count", "array", "kernel time", "hint"})
    EXPECT_LE(window->places().at(widget).bottom, 600) << widget;
  const int edge = pointOf("left edge").column;
  drag(pointOf("left edge"), {edge + 50, 300});
  EXPECT_NEAR(pointOf("left edge").column, edge + 50, 6);

  for (const auto& [key, widget] : {std::pair("ctrl+o", "Cancel"), {"ctrl+e", "Export"}}) {
    xdotool(fmt::format("key {}", key));
    EXPECT_LE(window->places().at(widget).bottom, 600) << key;
    expectAllFits();
    xdotool("key Escape");
    EXPECT_FALSE(window->places().contains(widget));
  }
  click("+");
  EXPECT_TRUE(window->places().contains("Noise"));
  xdotool("key Escape");
  EXPECT_FALSE(window->places().contains("Noise"));

  ImGui::GetIO().MouseDoubleClickTime = 600;
  click("opacity");
  xdotool("click 1");
  type("0.25");
  EXPECT_EQ(stack().layers[0].opacity, 0.25);
}

TEST_P(DrawingTest, NamesGetTheirGlyphsFromTheSystem) {
  writeText(scratch / "s.toml", "size = [9, 9]\n[[layer]]\nname = '山脉 やま 산'\nconstant = 1");
  open("s.toml");
  for (const ImWchar letter : {u'脉', u'や', u'산'})
    EXPECT_NE(ImGui::GetIO().Fonts->Fonts[0]->FindGlyphNoFallback(letter), nullptr) << letter;
}

INSTANTIATE_TEST_SUITE_P(On, DrawingTest,
                         testing::Values(Processor{Device::cpu, Layout::table}, Processor{Device::cuda, Layout::array}),
                         processorName);

}  // namespace
}  // namespace heightstack::test
