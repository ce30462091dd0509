// Where a picture must show rivers and lakes.
#include <cmath>

#include "tests/support/render_fixture.hpp"

namespace heightstack::test {
namespace {

class RiversTest : public RenderFixture {
 protected:
  /// Takes a grey picture from the top, in which only water is blue.
  void look(double catchment, std::optional<double> sea = {}, int pixels = 512) {
    const RenderStyle style{.colouring = Colouring::plain, .water = sea, .rivers = catchment, .shadows = false};
    Progress progress;
    scene.rivers = &rivers.emplace(RiverImage::of(RiverGround::of(*vertices), style, progress));
    frame(fromTheTop, style, {pixels, pixels});
    take();
  }

  static int bluenessOf(glm::ivec3 colour) { return std::max(colour.b - colour.r - 8, 0); }
  bool isWet(double x, double y) const { return bluenessOf(colourOf({x, y, 0})) > 20; }

  struct Crossing {
    double amount = 0;  ///< The sum of the blueness of the pixels.
    double middle = 0;  ///< The metres east of the west edge.
  };
  /// Measures the water along a line from west to east.
  Crossing crossingAt(double y) const {
    const Lens lens = renderView.lens(scene);
    const glm::dvec2 west = required(lens.pixelOf({0, y, 0}));
    const glm::dvec2 east = required(lens.pixelOf({4096, y, 0}));
    Crossing crossing;
    for (int x = static_cast<int>(west.x) + 3; x < east.x - 3; ++x) {
      const int blueness = bluenessOf(colourAt(glm::ivec2(x, west.y)));
      crossing.amount += blueness;
      crossing.middle += blueness * 4096 * (x + 0.5 - west.x) / (east.x - west.x);
    }
    crossing.middle /= crossing.amount;
    return crossing;
  }

  /// A valley that falls to the south, with its axis at x = 2048 + slant * (y - 2048).
  static GroundFormula valley(double slant, double fall = 0.02) {
    return [=](double x, double y) { return fall * y + 0.3 * std::abs(x - 2048 - slant * (y - 2048)); };
  }

  std::optional<RiverMap> rivers;
};

TEST_F(RiversTest, AValleyHasARiverAlongItsAxisFromWhereEnoughGroundDrains) {
  build(257, {valley(0)});
  // The ground north of y drains through the axis there, which is 4096 * (4096 - y) square metres.
  look(4096.0 * 1000);
  EXPECT_EQ(crossingAt(3200).amount, 0);
  for (const double y : {2900, 2000, 200}) EXPECT_NEAR(crossingAt(y).middle, 2048, 4) << y;
  EXPECT_GT(crossingAt(200).amount, 1.5 * crossingAt(2900).amount);
  for (const double x : {500, 2000, 2100, 3500}) EXPECT_FALSE(isWet(x, 1000)) << x;
}

TEST_F(RiversTest, ASlantingRiverIsWholeAndHasNoStepsFromNear) {
  // It falls steeply enough to have no pits between the cells that its axis meets.
  build(33, {valley(0.5, 0.2)});
  look(2e6, {}, 1024);
  // A cell is 128 m wide, and the lowest cells lie up to half of that from the axis, to one side in every second row.
  const double offset = crossingAt(2048).middle - 2048;
  EXPECT_LT(std::abs(offset), 64);
  for (int y = 900; y < 2400; y += 20) EXPECT_NEAR(crossingAt(y).middle - offset, 2048 + 0.5 * (y - 2048), 12) << y;
}

TEST_F(RiversTest, ARiverOfALargeGridShowsFromFarAndInItsPlace) {
  build(1601, {valley(0.25)});
  EXPECT_EQ(RiverGround::of(*vertices).ground.grid.size, (Size{801, 801}));
  look(automaticCatchment, {}, 128);
  for (int y = 300; y < 3000; y += 100) EXPECT_NEAR(crossingAt(y).middle, 2048 + 0.25 * (y - 2048), 20) << y;
}

TEST_F(RiversTest, ARiverEndsAtTheSea) {
  build(257, {valley(0)});
  look(1e12, 30);
  const Picture dry = renderer.renderToImage(scene, renderView);
  look(1e6, 30);
  // The coast crosses the axis at y = 1500.
  EXPECT_TRUE(isWet(2048, 1700));
  for (const double y : {200, 1200}) {
    const glm::ivec2 pixel = required(renderView.lens(scene).pixelOf({2048, y, 0}));
    EXPECT_EQ(colourAt(pixel).b, dry.pixel(pixel.x, pixel.y)[2]) << y;
  }
}

TEST_F(RiversTest, ABowlHoldsALakeUpToItsLowestRimAndADimpleHoldsNone) {
  // The bowl spills at the middle of the south edge, 1500 m from its centre.
  build(257, {[](double x, double y) { return std::hypot(x - 2048, y - 1500) / 10; },
              [](double x, double y) { return std::hypot(x - 3600, y - 3600) < 12 ? -20 : 0; }});
  look(1e12);
  for (const double degrees : {0, 45, 100, 200}) {
    const glm::dvec2 way(std::cos(glm::radians(degrees)), std::sin(glm::radians(degrees)));
    EXPECT_TRUE(isWet(2048 + 1480 * way.x, 1500 + 1480 * way.y)) << degrees;
    EXPECT_FALSE(isWet(2048 + 1520 * way.x, 1500 + 1520 * way.y)) << degrees;
  }
  EXPECT_FALSE(isWet(3600, 3600));
}

TEST_F(RiversTest, AVoidDrainsABowl) {
  build(65, {[](double x, double y) { return x == 2048 && y == 2048 ? NAN : std::hypot(x - 2048, y - 2048) / 10; }});
  look(1e12);
  EXPECT_FALSE(isWet(2500, 2200));
}

}  // namespace
}  // namespace heightstack::test
