#include "app/render/camera.hpp"

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>

namespace heightstack {
namespace {

/// The tangent of half the vertical field of view, which is 35 degrees.
constexpr double halfHeight = 0.3153;
/// The greatest elevation, in degrees. It is under 90 so that orbiting never selects the top view.
constexpr double maxElevation = 89.9;

/// The side planes of a view frustum, as slopes from the line of sight. They are inset to leave a margin.
struct Frustum {
  glm::dvec2 low;
  glm::dvec2 high;
};

Frustum frustumOf(Size picture, Rect part) {
  const Lens lens{picture};
  const double pixel = 2 * halfHeight / picture.height;
  const glm::dvec2 low = pixel * lens.offsetOf({part.left, part.bottom});
  const glm::dvec2 high = pixel * lens.offsetOf({part.right, part.top});
  const glm::dvec2 margin = 0.025 * (high - low);
  return {low + margin, high - margin};
}

Direction turned(Direction direction, glm::dvec2 degrees, double lowest) {
  return {std::fmod(direction.azimuth + degrees.x + 360, 360),
          std::clamp(direction.elevation + degrees.y, std::min(lowest, direction.elevation), maxElevation)};
}

}  // namespace

double Bounds::diagonal() const { return glm::distance(low, high); }

double Bounds::distanceTo(glm::dvec3 point) const { return glm::distance(point, glm::clamp(point, low, high)); }

double Bounds::reachAlong(glm::dvec3 direction) const { return glm::dot(glm::abs(direction), high - low) / 2; }

glm::dvec3 unitVector(Direction direction) {
  if (direction.elevation == 90) return {0, 0, 1};
  const double azimuth = glm::radians(direction.azimuth);
  const double elevation = glm::radians(direction.elevation);
  return {std::sin(azimuth) * std::cos(elevation), std::cos(azimuth) * std::cos(elevation), std::sin(elevation)};
}

double Lens::depthOf(glm::dvec3 point) const { return glm::dot(eye - point, axes[2]); }

std::optional<glm::dvec2> Lens::pixelOf(glm::dvec3 point) const {
  const glm::dvec3 seen = (point - eye) * axes;
  const double span = pixelSpan(-seen.z);
  if (!(span > 0)) return std::nullopt;
  return glm::dvec2(size.width / 2.0 + seen.x / span, size.height / 2.0 - seen.y / span);
}

glm::dvec3 Lens::pointAt(glm::dvec2 position, double depth) const {
  return eye + axes * glm::dvec3(offsetOf(position) * pixelSpan(depth), -depth);
}

Ray Lens::rayThrough(glm::dvec2 position) const {
  return {pointAt(position, 0), glm::normalize(axes * glm::dvec3(offsetOf(position) * (orthographic ? 0 : pixel), -1))};
}

OrbitCamera OrbitCamera::framing(std::span<const Bounds> boxes, Direction direction, Size picture, Rect part) {
  OrbitCamera camera;
  camera.direction_ = direction;
  const glm::dmat3 axes = camera.axes();
  const auto [low, high] = frustumOf(picture, part);
  const glm::dvec3 back = camera.isTopView() ? glm::dvec3(0) : axes[2];

  // Each side of the frustum is moved inward until it touches a box. The camera stands where the four sides meet.
  Bounds all = boxes.front();
  for (const Bounds& box : boxes) all = {glm::min(all.low, box.low), glm::max(all.high, box.high)};
  glm::dvec2 most(-HeightRange::infinity);
  glm::dvec2 least(HeightRange::infinity);
  for (const Bounds& box : boxes) {
    for (int i = 0; i < 2; ++i) {
      const glm::dvec3 upper = axes[i] + high[i] * back;
      const glm::dvec3 lower = axes[i] + low[i] * back;
      most[i] = std::max(most[i], glm::dot(box.centre() - all.centre(), upper) + box.reachAlong(upper));
      least[i] = std::min(least[i], glm::dot(box.centre() - all.centre(), lower) - box.reachAlong(lower));
    }
  }
  const glm::dvec2 distances = (most - least) / (high - low);
  camera.framedDistance_ = camera.distance_ = std::max(distances.x, distances.y);
  camera.target_ = all.centre() + axes * glm::dvec3((most + least - camera.distance_ * (high + low)) / 2.0, 0);
  return camera;
}

OrbitCamera OrbitCamera::circling(const Bounds& bounds, Direction direction, Size picture, Rect part) {
  // A turning box sweeps out a cylinder, so the frustum is fitted to that cylinder.
  OrbitCamera camera;
  camera.direction_ = {direction.azimuth, std::min(direction.elevation, maxElevation)};
  const glm::dmat3 axes = camera.axes();
  const glm::dvec3 half = (bounds.high - bounds.low) / 2.0;
  const auto reach = [&](glm::dvec3 along) {
    return glm::length(glm::dvec2(half)) * glm::length(glm::dvec2(along)) + half.z * std::abs(along.z);
  };
  const auto [low, high] = frustumOf(picture, part);
  const double sideways = std::min(high.x, -low.x);
  const double most = reach(axes[1] + high.y * axes[2]);
  const double least = -reach(axes[1] + low.y * axes[2]);
  camera.framedDistance_ = camera.distance_ =
      std::max(reach(axes[0] + sideways * axes[2]) / sideways, (most - least) / (high.y - low.y));
  camera.target_ = bounds.centre() + axes[1] * (most + least - camera.distance_ * (high.y + low.y)) / 2.0;
  return camera;
}

glm::dmat3 OrbitCamera::axes() const {
  if (isTopView()) return glm::dmat3(1);
  const glm::dvec3 back = unitVector(direction_);
  const glm::dvec3 right = unitVector({direction_.azimuth - 90, 0});
  return {right, glm::cross(back, right), back};
}

void OrbitCamera::orbit(glm::dvec2 drag) {
  constexpr double degreesPerHeight = 200;
  if (drag != glm::dvec2(0)) direction_ = turned(direction_, degreesPerHeight * drag, 1);
}

void OrbitCamera::lookAround(glm::dvec2 drag) {
  constexpr double degreesPerHeight = 90;
  if (drag == glm::dvec2(0)) return;
  const glm::dvec3 before = eye();
  direction_ = turned(direction_, degreesPerHeight * drag, -maxElevation);
  target_ += before - eye();
}

void OrbitCamera::zoom(double steps, glm::dvec3 towards) {
  const double nearest = std::min({0.01, framedDistance_ / 1e4, distance_});
  const double distance =
      std::clamp(distance_ * std::pow(0.85, steps), nearest, std::max(20 * framedDistance_, distance_));
  target_ = towards + (target_ - towards) * (distance / distance_);
  distance_ = distance;
}

void OrbitCamera::focusAt(double depth) {
  if (isTopView() || !(depth > 0)) return;
  target_ += (distance_ - depth) * unitVector(direction_);
  distance_ = depth;
}

void OrbitCamera::lookFrom(Direction direction) { direction_ = direction; }

Lens OrbitCamera::lens(Size picture, const Bounds& bounds) const {
  const double pixel = 2 * halfHeight / picture.height;
  // Reversed float depth is equally precise with any near plane, so the plane can be very near.
  if (!isTopView()) return {picture, eye(), axes(), false, pixel, distance_ * 1e-5};
  const double gap = bounds.high.z - bounds.low.z + bounds.diagonal() / 100;
  return {picture, {target_.x, target_.y, bounds.high.z + gap}, axes(), true, pixel * distance_, 0, 4 * gap};
}

}  // namespace heightstack
