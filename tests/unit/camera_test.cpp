#include "app/render/camera.hpp"

#include <gtest/gtest.h>

#include <glm/glm.hpp>

#include "tests/support/required.hpp"

namespace heightstack::test {
namespace {

constexpr Bounds framedBox{{0, 0, 100}, {4000, 1000, 900}};
constexpr Size widePicture{1600, 900};

/// Returns how far the box reaches from the centre of `part`, as a fraction of the distance to its edges.
double shareFilled(const OrbitCamera& camera, Rect part) {
  const glm::dvec2 half = glm::dvec2(part.size().width, part.size().height) / 2.0;
  double reach = 0;
  for (int corner = 0; corner < 8; ++corner) {
    const glm::dvec3 point =
        glm::mix(framedBox.low, framedBox.high, glm::dvec3(corner & 1, corner >> 1 & 1, corner >> 2));
    const glm::dvec2 away =
        required(camera.lens(widePicture, framedBox).pixelOf(point)) - glm::dvec2(part.left, part.top) - half;
    reach = std::max({reach, std::abs(away.x) / half.x, std::abs(away.y) / half.y});
  }
  return reach;
}

TEST(CameraTest, FramesTheWholeBoxTightly) {
  for (const Rect part : {Rect::of(widePicture), Rect{0, 0, 1600, 600}}) {
    for (const Direction direction : {Direction{155, 30}, {0, 90}, {270, 1}, fromTheTop}) {
      EXPECT_NEAR(shareFilled(OrbitCamera::framing({&framedBox, 1}, direction, widePicture, part), part), 0.95, 0.001);
    }
  }
}

TEST(CameraTest, ATurntableKeepsItsDistanceAndTheBoxInView) {
  const Rect part = Rect::of(widePicture);
  const double distance = OrbitCamera::circling(framedBox, {0, 30}, widePicture, part).distance();
  double farthest = 0;
  for (int azimuth = 0; azimuth < 360; azimuth += 5) {
    const OrbitCamera camera = OrbitCamera::circling(framedBox, {static_cast<double>(azimuth), 30}, widePicture, part);
    EXPECT_NEAR(camera.distance(), distance, 1e-6);
    farthest = std::max(farthest, shareFilled(camera, part));
  }
  EXPECT_NEAR(farthest, 0.95, 0.005);
}

TEST(CameraTest, ZoomingKeepsAPointAtItsPixel) {
  const glm::dvec3 point(3000, 200, 500);
  for (const Direction direction : {Direction{155, 30}, fromTheTop}) {
    OrbitCamera camera = OrbitCamera::framing({&framedBox, 1}, direction, widePicture, Rect::of(widePicture));
    const Lens before = camera.lens(widePicture, framedBox);
    camera.zoom(10, point);
    const Lens after = camera.lens(widePicture, framedBox);
    EXPECT_LT(glm::distance(required(after.pixelOf(point)), required(before.pixelOf(point))), 1e-6);
    EXPECT_LT(after.pixelSpan(after.depthOf(point)), before.pixelSpan(before.depthOf(point)) / 4);
  }
}

TEST(CameraTest, TheTopViewHasNorthUpAndNoPerspective) {
  const Lens lens = OrbitCamera::framing({&framedBox, 1}, fromTheTop, widePicture, Rect::of(widePicture))
                        .lens(widePicture, framedBox);
  const glm::dvec2 origin = required(lens.pixelOf({0, 0, 100}));
  EXPECT_EQ(lens.pixelOf({0, 0, 900}), origin);
  const glm::dvec2 step = required(lens.pixelOf({300, 300, 100})) - origin;
  EXPECT_GT(step.x, 0);
  EXPECT_NEAR(step.y, -step.x, 1e-9);
  EXPECT_GT(lens.rayThrough(origin).origin.z, framedBox.high.z);
}

TEST(CameraTest, LookingAroundLeavesTheEye) {
  OrbitCamera camera = OrbitCamera::framing({&framedBox, 1}, {155, 30}, widePicture, Rect::of(widePicture));
  const glm::dvec3 eye = camera.eye();
  camera.lookAround({0.3, -0.6});
  EXPECT_LT(glm::distance(camera.eye(), eye), 1e-6);
  EXPECT_GT(camera.target().z, eye.z) << "it can look up";
}

}  // namespace
}  // namespace heightstack::test
