// Tests what rendered pictures show.
#include <cmath>
#include <numbers>

#include "app/render/annotations.hpp"
#include "tests/support/render_fixture.hpp"

namespace heightstack::test {
namespace {

using PictureTest = RenderFixture;

const RenderStyle bareStyle{.colouring = Colouring::plain, .shadows = false};

double rollingHills(double x, double y) {
  return 500 + 200 * std::sin(x / 410) * std::cos(y / 330) + 40 * std::sin(x / 67 + y / 91) +
         (x > 2500 ? 9 * std::sin(x / 13) * std::sin(y / 17) : 0);
}

double tower(double x, double y) { return std::abs(x - 1000) <= 200 && std::abs(y - 2000) <= 400 ? 605 : 5; }

TEST_F(PictureTest, APeakStandsAtItsPixelThoughTheRestIsCoarse) {
  // No coarser level has a vertex at its summit.
  const glm::dvec3 summit(1204, 2804, 305);
  build(1025, {[&](double x, double y) { return std::max(5.0, 305 - 2 * std::hypot(x - summit.x, y - summit.y)); }});
  frame({200, 4}, bareStyle, {600, 200});
  take();
  EXPECT_LT(renderer.trianglesDrawn(), 2 * 1024 * 1024 / 20);
  std::optional<glm::ivec2> highest;
  forEachPixel([&](glm::ivec2 pixel) {
    if (!highest && pointAt(pixel)) highest = pixel;
  });
  const glm::dvec2 expected = required(renderView.lens(scene).pixelOf(summit));
  EXPECT_NEAR(required(highest).x + 0.5, expected.x, 1);
  EXPECT_NEAR(required(highest).y + 0.5, expected.y, 1.5);
}

TEST_F(PictureTest, TheMeshKeepsWithinAPixelOfTheGround) {
  build(1025, {rollingHills});
  frame({155, 30}, bareStyle, {320, 180});
  for (const double height : {4000, 900}) {
    standAt({2500, 300, height}, {170, height / 60}, 1000);
    take();
    const Lens lens = renderView.lens(scene);
    double worst = 0;
    forEachPixel(
        [&](glm::ivec2 pixel) {
          const glm::dvec3 seen = pointAt(pixel).value_or(glm::dvec3(0));
          // Walls and silhouettes are skipped, since a pixel there has no single depth.
          if (std::max(std::abs(seen.x - 2048), std::abs(seen.y - 2048)) > 1900) return;
          for (const glm::ivec2 step : {glm::ivec2(1, 0), {-1, 0}, {0, 1}, {0, -1}}) {
            const glm::dvec3 beside = pointAt(pixel + step).value_or(glm::dvec3(0));
            if (glm::distance(beside, seen) > 4 * lens.pixelSpan(lens.depthOf(seen))) return;
          }
          const glm::dvec3 truth(seen.x, seen.y, vertices->heightAt({seen.x, seen.y}));
          worst = std::max(worst, glm::distance(required(lens.pixelOf(truth)), required(lens.pixelOf(seen))));
        },
        2);
    EXPECT_LT(worst, 1);
    EXPECT_GT(worst, 0.2) << "or it is finer than it need be";
  }
}

TEST_F(PictureTest, NoSkyShowsThroughTheGroundWhereLevelsOrChunksMeet) {
  build(2100, {rollingHills});
  const Drape red({{1, 1}, {{255, 0, 0, 255}}});
  scene.drape = &red;
  frame({155, 30}, bareStyle, {320, 200});
  for (const double pixelError : {1, 12}) {
    for (const double azimuth : {100, 150}) {
      // The camera stands at the south-east corner, where four chunks meet.
      standAt({4080, 20, 760}, {azimuth + 10, 45}, 300);
      renderView.pixelError = pixelError;
      take();
      int leaks = 0;
      int ground = 0;
      const Lens lens = renderView.lens(scene);
      forEachPixel([&](glm::ivec2 pixel) {
        const Ray ray = lens.rayThrough(pixel);
        const glm::dvec3 low = ray.at((250 - ray.origin.z) / ray.direction.z);
        if (low.y < 60 || low.x > 4040) return;
        ++ground;
        if (colourAt(pixel).b > 45) ++leaks;
      });
      EXPECT_GT(ground, 30'000);
      EXPECT_EQ(leaks, 0) << pixelError << " pixels, from " << azimuth;
    }
  }
}

TEST_F(PictureTest, LevelsGrowOutOfEachOtherWithoutPopping) {
  build(513, {rollingHills});
  frame({155, 30}, bareStyle, {64, 48});
  standAt({1400, 1600, 2500}, {180, 75}, 2000);
  std::vector<double> before;
  std::vector<std::size_t> triangles;
  double largestStep = 0;
  for (int step = 0; step < 70; ++step) {
    renderView.pixelError = 1.2 * std::pow(0.98, step);
    renderer.draw(scene, renderView);
    triangles.push_back(renderer.trianglesDrawn());
    std::vector<double> heights;
    forEachPixel([&](glm::ivec2 pixel) { heights.push_back(required(pointAt(pixel)).z); }, 3);
    for (std::size_t i = 0; i < before.size(); ++i)
      largestStep = std::max(largestStep, std::abs(heights[i] - before[i]));
    before = heights;
  }
  EXPECT_GT(triangles.back(), 3 * triangles.front());
  EXPECT_LT(largestStep / renderView.lens(scene).pixelSpan(2000), 0.25);
}

TEST_F(PictureTest, OnlyWhatIsInViewIsDrawn) {
  build(513, {rollingHills});
  frame({180, 60}, bareStyle, {64, 64});
  renderView.pixelError = 0.001;
  take();
  EXPECT_GE(renderer.trianglesDrawn(), 2 * 512 * 512);
  standAt({2048, 2048, 900}, {180, 60}, 300);
  take();
  EXPECT_LT(renderer.trianglesDrawn(), 2 * 512 * 512 / 10);
  EXPECT_TRUE(pointAt({0, 0}) && pointAt({63, 63}));
}

TEST_F(PictureTest, RipplesTooLowForTheMeshAreStillShaded) {
  build(513, {[](double x, double) { return 9 + 2 * std::sin(x * 2 * std::numbers::pi / 128); }});
  frame({180, 80}, {.sun = {270, 20}, .colouring = Colouring::plain});
  take();
  EXPECT_LT(renderer.trianglesDrawn(), 3000);
  EXPECT_GT(colourOf({2048, 2048, 9}).g, colourOf({2048 + 64, 2048, 9}).g + 15) << "the first faces the sun";
}

TEST_F(PictureTest, DepthHoldsFromACentimetreToAHundredKilometres) {
  build(129, {[](double, double y) { return y > 99'000 ? 3002 : 2; }}, 100'000);
  frame({180, 10}, bareStyle, {200, 200});
  for (const double sway : {0.0, 0.0003, 0.0007}) {
    standAt({50'000.3 + sway, 500.7, 2.01}, {180, 0}, 0.01);
    take();
    const Lens lens = renderView.lens(scene);
    for (const int row : {199, 150, 115}) {
      EXPECT_NEAR(required(renderer.depthAt({100, row})) * (row + 0.5 - 100) * lens.pixel, 0.01, 0.0005) << row;
    }
    EXPECT_NEAR(required(pointAt({100, 95})).y, 98'800, 450);
  }
}

TEST_F(PictureTest, AShadowIsAsLongAsTheSunIsLow) {
  build(513, {tower});
  for (const double elevation : {20, 45}) {
    frame(fromTheTop, {.sun = {270, elevation}, .colouring = Colouring::plain}, {400, 400});
    take();
    const double length = 600 / std::tan(glm::radians(elevation));
    const int halfLit = (colourOf({4000, 2000, 0}).r + colourOf({1200 + length / 2, 2000, 0}).r) / 2;
    EXPECT_GT(colourOf({4000, 2000, 0}).r, halfLit + 25);
    double end = 1300;
    while (colourOf({end, 2000, 0}).r < halfLit) end += 5;
    EXPECT_NEAR(end - 1200, length, 0.07 * length) << elevation;
    EXPECT_GT(colourOf({1200 + length / 2, 2600, 0}).r, halfLit) << "it is no wider than the tower";
  }
}

TEST_F(PictureTest, TheFootOfAWallSeesLessSky) {
  build(257, {tower});
  frame(fromTheTop, {.sun = {0, 90}, .colouring = Colouring::plain});
  take();
  EXPECT_LT(colourOf({1260, 2000, 0}).g, colourOf({3500, 2000, 0}).g - 10);
}

TEST_F(PictureTest, NorthIsUpAndAVoidIsAHoleWithWalls) {
  build(257, {[](double x, double y) { return std::hypot(x - 3000, y - 3000) < 500 ? NAN : 5 + y / 50; }});
  frame(fromTheTop, bareStyle);
  take();
  EXPECT_FALSE(pointAt({186, 71})) << "the upper right";
  EXPECT_LE(gap(colourAt({186, 71}), colourAt({0, 0})), 1);
  EXPECT_TRUE(pointAt({70, 71}) && pointAt({186, 185}));
  int holes = 0;
  forEachPixel(
      [&](glm::ivec2 pixel) { holes += glm::distance(glm::dvec2(pixel), {186, 71}) < 50 && !pointAt(pixel) ? 1 : 0; });
  const double pixel = renderView.lens(scene).pixel;
  EXPECT_NEAR(std::sqrt(holes / std::numbers::pi), 500 / pixel, 1);

  frame({180, 20}, bareStyle, {600, 300});
  take();
  const glm::dvec3 farRim(3000, 3504, 20);
  EXPECT_LT(glm::distance(required(pointAt(required(renderView.lens(scene).pixelOf(farRim)))), farRim), 25);
}

TEST_F(PictureTest, LevelGroundHasTheLegendsColour) {
  build(65, {[](double x, double) { return 100 * std::floor(x / 1400) - 50; }});
  for (const Ramp ramp : {Ramp::safe, Ramp::diverging}) {
    frame(fromTheTop, {.ramp = ramp, .shadows = false});
    take();
    const ColourScale scale = required(scene.colourScale(renderView.style));
    for (const double step : {0, 1, 2}) {
      EXPECT_LE(gap(colourOf({700 + 1400 * step, 2000, 0}), 255.0f * scale.colourAt(100 * step - 50)), 16) << step;
    }
  }
  EXPECT_GT(colourOf({700, 2000, 0}).b, colourOf({700, 2000, 0}).r + 20) << "below zero is blue";
  EXPECT_GT(colourOf({3500, 2000, 0}).r, colourOf({3500, 2000, 0}).b + 20) << "above it is red";
}

TEST_F(PictureTest, SlopeIsTrueWhateverTheExaggeration) {
  build(65, {[](double, double y) { return 5 + y * std::tan(glm::radians(30.0)); }});
  frame(fromTheTop, {.sun = {0, 90}, .exaggeration = 0.1, .colouring = Colouring::slope, .shadows = false});
  take();
  EXPECT_LE(gap(colourAt({128, 128}), 255.0f * required(scene.colourScale(renderView.style)).colourAt(30)), 12);
}

TEST_F(PictureTest, ContoursAndWaterLieAtTheirHeights) {
  build(65, {[](double x, double) { return x / 8; }});
  frame(fromTheTop, {.colouring = Colouring::plain, .contours = 100, .water = 150, .shadows = false}, {500, 500});
  take();
  const auto darkestNear = [&](double x) {
    return std::min({colourOf({x - 8, 2000, 0}).r, colourOf({x, 2000, 0}).r, colourOf({x + 8, 2000, 0}).r});
  };
  for (const double x : {1600, 2400, 3200}) EXPECT_LT(darkestNear(x), darkestNear(x + 60) - 15) << x;
  EXPECT_GT(colourOf({1170, 2000, 0}).b, colourOf({1170, 2000, 0}).r + 20);
  EXPECT_LE(gap(colourOf({1230, 2000, 0}), colourOf({2000, 2000, 0})), 2);
}

TEST_F(PictureTest, AWireframeShowsTheQuads) {
  build(5, {[](double x, double y) { return 5 + std::fmod(x + y, 2048); }});
  frame({180, 89}, bareStyle);
  renderView.style.exaggeration = 0.1;
  renderView.frameAll(scene);
  take();
  const Picture solid = std::move(picture);
  renderView.style.wireframe = true;
  take();
  // The wireframe has six inner lines and the diagonals, each about 240 pixels long and one or two wide.
  EXPECT_GT(differences(solid, 10), 2000);
  EXPECT_LT(differences(solid, 10), 8000);
}

TEST_F(PictureTest, TilesJoinIntoTheSamePicture) {
  build(257, {rollingHills});
  for (const Direction camera : {Direction{155, 30}, fromTheTop}) {
    frame(camera, {.contours = 50, .water = 400}, {300, 170});
    const Picture tiled = renderer.renderToImage(scene, renderView, 77);
    take();
    EXPECT_LT(differences(tiled, 8), 20);
  }
}

TEST_F(PictureTest, AnEditedRectangleLooksAsIfAllWereRebuilt) {
  build(513, {rollingHills});
  vertices->invalidate({130, 300, 171, 341});
  build(513, {[](double x, double y) {
          return rollingHills(x, y) + std::max(0.0, 600 - 4 * std::hypot(x - 1200, y - 1536));
        }});
  frame({155, 30}, {});
  const Picture edited = renderer.renderToImage(scene, renderView);
  VertexBuffer fresh(terrain->composite());
  fresh.rebuild(terrain->composite());
  scene.vertices = &fresh;
  take();
  EXPECT_EQ(differences(edited, 0), 0);
}

TEST_F(PictureTest, TheScaleBarMeasuresTheGround) {
  build(65, {rollingHills});
  frame(fromTheTop, bareStyle, {900, 600});
  renderView.style.annotations = true;
  take();
  int across = 0;
  for (int x = 0; x < 900; ++x) across += pointAt({x, 300}) ? 1 : 0;
  const ScaleBar bar = scaleBarOf(scene, renderView);
  EXPECT_EQ(bar.metres, 500);
  EXPECT_NEAR(bar.pixels, across * 500 / 4096.0, 0.5);
  int bright = 0;
  for (int x = 740; x < 850; ++x) bright += colourAt({x, 41}).r > 150 ? 1 : 0;
  EXPECT_NEAR(bright, bar.pixels, 3);
}

}  // namespace
}  // namespace heightstack::test
