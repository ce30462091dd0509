#include "app/render/camera.hpp"

#include <gtest/gtest.h>

#include <glm/glm.hpp>

#include "tests/support/required.hpp"

namespace heightstack::test {
namespace {

const Bounds box{{0, 0, 100}, {4000, 1000, 900}};
constexpr Size wide{1600, 900};

/// The least share of the way from the middle of `part` to its edges that holds the box.
double reachOf(const OrbitCamera& camera, Rect part) {
  const glm::dvec2 half = glm::dvec2(part.size().width, part.size().height) / 2.0;
  double reach = 0;
  for (int corner = 0; corner < 8; ++corner) {
    const glm::dvec3 point = glm::mix(box.low, box.high, glm::dvec3(corner & 1, corner >> 1 & 1, corner >> 2));
    const glm::dvec2 away = required(camera.lens(wide, box).pixelOf(point)) - glm::dvec2(part.left, part.top) - half;
    reach = std::max({reach, std::abs(away.x) / half.x, std::abs(away.y) / half.y});
  }
  return reach;
}

TEST(CameraTest, FramesTheWholeBoxTightly) {
  for (const Rect part : {Rect::of(wide), Rect{0, 0, 1600, 600}}) {
    for (const Direction direction : {Direction{155, 30}, {0, 90}, {270, 1}, fromTheTop}) {
      EXPECT_NEAR(reachOf(OrbitCamera::framing({&box, 1}, direction, wide, part), part), 0.95, 0.001);
    }
  }
}

TEST(CameraTest, ATurntableKeepsItsDistanceAndTheBoxInView) {
  const Rect part = Rect::of(wide);
  const double distance = OrbitCamera::circling(box, {0, 30}, wide, part).distance();
  double farthest = 0;
  for (int azimuth = 0; azimuth < 360; azimuth += 5) {
    const OrbitCamera camera = OrbitCamera::circling(box, {static_cast<double>(azimuth), 30}, wide, part);
    EXPECT_NEAR(camera.distance(), distance, 1e-6);
    farthest = std::max(farthest, reachOf(camera, part));
  }
  EXPECT_NEAR(farthest, 0.95, 0.005);
}

TEST(CameraTest, ZoomingKeepsAPointAtItsPixel) {
  const glm::dvec3 point(3000, 200, 500);
  for (const Direction direction : {Direction{155, 30}, fromTheTop}) {
    OrbitCamera camera = OrbitCamera::framing({&box, 1}, direction, wide, Rect::of(wide));
    const Lens before = camera.lens(wide, box);
    camera.zoom(10, point);
    const Lens after = camera.lens(wide, box);
    EXPECT_LT(glm::distance(required(after.pixelOf(point)), required(before.pixelOf(point))), 1e-6);
    EXPECT_LT(after.pixelSpan(after.depthOf(point)), before.pixelSpan(before.depthOf(point)) / 4);
  }
}

TEST(CameraTest, TheTopViewHasNorthUpAndNoPerspective) {
  const Lens lens = OrbitCamera::framing({&box, 1}, fromTheTop, wide, Rect::of(wide)).lens(wide, box);
  const glm::dvec2 origin = required(lens.pixelOf({0, 0, 100}));
  EXPECT_EQ(lens.pixelOf({0, 0, 900}), origin);
  const glm::dvec2 step = required(lens.pixelOf({300, 300, 100})) - origin;
  EXPECT_GT(step.x, 0);
  EXPECT_NEAR(step.y, -step.x, 1e-9);
  EXPECT_GT(lens.rayThrough(origin).origin.z, box.high.z);
}

TEST(CameraTest, LookingAroundLeavesTheEye) {
  OrbitCamera camera = OrbitCamera::framing({&box, 1}, {155, 30}, wide, Rect::of(wide));
  const glm::dvec3 eye = camera.eye();
  camera.lookAround({0.3, -0.6});
  EXPECT_LT(glm::distance(camera.eye(), eye), 1e-6);
  EXPECT_GT(camera.target().z, eye.z) << "it can look up";
}

}  // namespace
}  // namespace heightstack::test
