// What a picture must show of the layers.
#include <cmath>

#include "tests/support/render_fixture.hpp"

namespace heightstack::test {
namespace {

class LayerViewTest : public RenderFixture {
 protected:
  /// Bedrock to 300 m, a bed of 200 m, a pit of 150 m in the east half's, and a mound in the north-west.
  void SetUp() override {
    build(257, {[](double x, double y) { return x > 3500 && y > 3500 ? NAN : 300; }, [](double, double) { return 200; },
                [](double x, double) { return x > 2048 ? -150 : 0; },
                [](double x, double y) { return x < 1024 && y > 2048 ? 400 : 0; }});
  }

  /// The layer whose colour is most like that at a point, whatever the light.
  std::size_t layerAt(glm::dvec3 point) const {
    const glm::vec3 seen = glm::normalize(glm::vec3(colourOf(point)));
    const std::vector<LayerKey>& keys = layerView.keys();
    return std::ranges::max_element(keys, {},
                                    [&](const LayerKey& key) { return glm::dot(glm::normalize(key.colour), seen); }) -
           keys.begin();
  }
};

TEST_F(LayerViewTest, WallsShowWhatIsLeftOfEachLayer) {
  frame({235, 10}, {.sun = {235, 30}}, {600, 300});
  take();
  EXPECT_EQ(layerAt({1000, 0, 275}), 0);
  EXPECT_EQ(layerAt({1000, 0, 325}), 1);
  EXPECT_EQ(layerAt({1000, 0, 480}), 1);
  EXPECT_EQ(layerAt({3000, 0, 325}), 1) << "the pit leaves 50 m of the bed";
  EXPECT_EQ(layerAt({0, 3000, 475}), 1);
  EXPECT_EQ(layerAt({0, 3000, 525}), 3);
}

TEST_F(LayerViewTest, TheRimOfAVoidShowsThemToo) {
  frame({20, 10}, {.sun = {20, 30}, .exaggeration = 3}, {600, 300});
  take();
  EXPECT_EQ(layerAt({3800, 3488, 3 * 285}), 0);
  EXPECT_EQ(layerAt({3800, 3488, 3 * 325}), 1);
}

TEST_F(LayerViewTest, ASectionCutsAwayTheNearSideAndProfilesEveryLayer) {
  for (const double azimuth : {180, 0}) {
    frame({azimuth, 15}, {.sun = {azimuth, 30}, .section = Section{{-500, 3000}, {3000, 3000}}}, {600, 300});
    take();
    EXPECT_NEAR(required(pointAt(required(renderView.lens(scene).pixelOf({500, 3000, 400})))).y, 3000, 0.1);
    EXPECT_EQ(layerAt({500, 3000, 270}), 0);
    EXPECT_EQ(layerAt({500, 3000, 400}), 1);
    EXPECT_EQ(layerAt({500, 3000, 700}), 3);
  }
  const Transect& profile = layerView.profile();
  ASSERT_EQ(profile.size(), 4);
  const float first[] = {300, 500, 500, 900};
  const float last[] = {300, 500, 350, 350};
  for (int i = 0; i < 4; ++i) {
    EXPECT_FLOAT_EQ(profile[i].front(), first[i]);
    EXPECT_FLOAT_EQ(profile[i].back(), last[i]);
  }
}

TEST_F(LayerViewTest, ThePlotDrawsLayersToScale) {
  frame({180, 30}, {.section = Section{{0, 3000}, {4096, 3000}}}, {800, 600});
  renderView.style.annotations = true;
  take();
  const auto pixelsOf = [&](std::size_t layer, int x) {
    int count = 0;
    for (int y = renderView.terrainArea().bottom; y < 600; ++y) {
      count += gap(colourAt({x, y}), 255.0f * layerView.keys()[layer].colour + 0.5f) <= 1 ? 1 : 0;
    }
    return count;
  };
  EXPECT_GT(pixelsOf(1, 150), 25);
  EXPECT_NEAR(pixelsOf(3, 150), 2 * pixelsOf(1, 150), 5) << "400 m on 200 m";
  EXPECT_NEAR(pixelsOf(1, 700), pixelsOf(1, 150) / 4.0, 3) << "50 m under the pit";
}

TEST_F(LayerViewTest, TheSectionsStrataLieBeneathWhatAnErosionWoreAway) {
  Stack edited = terrain->stack();
  edited.layers.push_back({.name = "erosion", .content = AnyFilter(Erode{}), .blend = Blend::replace});
  terrain->update(edited);
  vertices->invalidate();
  vertices->rebuild(terrain->composite());
  frame({180, 30}, {.section = Section{{0, 3008}, {4096, 3008}}});
  // The line follows row 68, with two points to a cell.
  const Piece wear = Piece::fresh({0, 68, 257, 69}, SampleType::f32);
  terrain->composite().buildSoilMoved(wear, 4, {.isWear = true});
  EXPECT_GT(wear.range().high, 1);
  ASSERT_EQ(layerView.cutStrata()[3].size(), 513);
  for (int x = 0; x < 257; ++x)
    EXPECT_NEAR(layerView.cutStrata()[3][2 * x], (x < 64 ? 900 : 500) - (x > 128 ? 150 : 0) - *wear.floats().at(x, 68),
                1e-3);
}

TEST_F(LayerViewTest, TheGroundTakesTheColourOfTheLastLayerToShapeIt) {
  frame(fromTheTop, {.colouring = Colouring::layer, .shadows = false});
  take();
  EXPECT_EQ(layerAt({500, 500, 0}), 1);
  EXPECT_EQ(layerAt({3000, 500, 0}), 2);
  EXPECT_EQ(layerAt({500, 3000, 0}), 3);
}

TEST_F(LayerViewTest, AThicknessMapComesWithItsVolume) {
  frame(fromTheTop, {.colouring = Colouring::thickness, .mappedLayer = "2", .shadows = false});
  take();
  EXPECT_LE(gap(colourOf({3000, 500, 0}), 255.0f * required(scene.colourScale(renderView.style)).colourAt(-150)), 16);
  EXPECT_LE(gap(colourOf({500, 500, 0}), 255.0f * required(scene.colourScale(renderView.style)).colourAt(0)), 16);
  // 128 columns of 257 rows, less the 38 x 38 voids, of 16 m cells.
  EXPECT_EQ(layerView.map()->earthworks().removed, (128 * 257 - 38 * 38) * 16 * 16 * 150.0);
  EXPECT_EQ(layerView.map()->earthworks().added, 0);
}

TEST_F(LayerViewTest, AnEditLeavesItAsAFreshOneWouldBe) {
  const RenderStyle style{.colouring = Colouring::thickness, .section = Section{{0, 2500}, {4096, 3500}}};
  frame({200, 30}, style, {400, 300});
  const Picture before = renderer.renderToImage(scene, renderView);
  Stack edited = terrain->stack();
  edited.layers[3].scale = 0.5;
  terrain->update(edited);
  vertices->invalidate({0, 0, 66, 130});
  vertices->rebuild(terrain->composite());
  frame({200, 30}, style, {400, 300});
  const Picture followed = renderer.renderToImage(scene, renderView);
  layerView = {};
  frame({200, 30}, style, {400, 300});
  take();
  EXPECT_EQ(differences(followed, 0), 0);
  EXPECT_GT(differences(before, 8), 1000);
}

}  // namespace
}  // namespace heightstack::test
