#include "app/render/camera.hpp"

#include <algorithm>
#include <cmath>
#include <glm/ext/matrix_transform.hpp>
#include <glm/glm.hpp>

namespace heightstack {
namespace {

/// Half the picture's height at a distance of one: a field of view of 35 degrees.
constexpr double halfHeight = 0.3153;

glm::dvec2 halfView(Size picture) { return {halfHeight * picture.width / picture.height, halfHeight}; }

}  // namespace

Bounds Bounds::of(const Grid& grid, const HeightRange& heights, double exaggeration) {
  const double low = heights.empty() ? 0 : heights.low * exaggeration;
  const double high = heights.empty() ? 0 : heights.high * exaggeration;
  return {
      {0, 0, low},
      {std::max(grid.size.width - 1, 1) * grid.cellWidth, std::max(grid.size.height - 1, 1) * grid.cellHeight, high}};
}

double Bounds::diagonal() const { return glm::distance(low, high); }

double Bounds::distanceTo(glm::dvec3 point) const { return glm::distance(point, glm::clamp(point, low, high)); }

glm::dvec3 unitVector(Direction direction) {
  const double azimuth = glm::radians(direction.azimuth);
  const double elevation = glm::radians(direction.elevation);
  return {std::sin(azimuth) * std::cos(elevation), std::cos(azimuth) * std::cos(elevation), std::sin(elevation)};
}

OrbitCamera OrbitCamera::framing(const Bounds& bounds, Direction direction, Size picture) {
  OrbitCamera camera;
  camera.direction_ = direction;
  const glm::dmat3 axes = camera.axes();
  const glm::dvec3 centre = (bounds.low + bounds.high) / 2.0;
  const glm::dvec2 slope = 0.96 * halfView(picture);

  // Each side of the view is a plane. Slide all four in until they touch the box, and stand where they meet.
  glm::dvec2 most(-HeightRange::infinity);
  glm::dvec2 least(HeightRange::infinity);
  for (int corner = 0; corner < 8; ++corner) {
    const glm::dvec3 world = glm::mix(bounds.low, bounds.high, glm::dvec3(corner & 1, corner >> 1 & 1, corner >> 2));
    const glm::dvec3 seen = (world - centre) * axes;
    most = glm::max(most, glm::dvec2(seen) + slope * seen.z);
    least = glm::min(least, glm::dvec2(seen) - slope * seen.z);
  }
  const glm::dvec2 distances = (most - least) / (2.0 * slope);
  camera.target_ = centre + axes * glm::dvec3((most + least) / 2.0, 0);
  camera.framedDistance_ = camera.distance_ = std::max(distances.x, distances.y);
  return camera;
}

glm::dmat3 OrbitCamera::axes() const {
  const glm::dvec3 back = unitVector(direction_);
  const glm::dvec3 right = unitVector({direction_.azimuth - 90, 0});
  return {right, glm::cross(back, right), back};
}

void OrbitCamera::orbit(glm::dvec2 drag) {
  constexpr double degreesPerHeight = 200;
  direction_.azimuth = std::fmod(direction_.azimuth + degreesPerHeight * drag.x + 360, 360);
  direction_.elevation = std::clamp(direction_.elevation + degreesPerHeight * drag.y, 1.0, 90.0);
}

void OrbitCamera::pan(glm::dvec2 drag) {
  // Along the ground, so that the point that the camera turns about stays at the terrain's level.
  const double metres = 2 * halfHeight * distance_;
  const double foreshortening = std::max(unitVector(direction_).z, 0.25);
  target_ -= metres * (drag.x * axes()[0] + drag.y / foreshortening * unitVector({direction_.azimuth, 0}));
}

void OrbitCamera::zoom(double steps) {
  distance_ = std::clamp(distance_ * std::pow(0.85, steps), framedDistance_ / 1e4, framedDistance_ * 20);
}

glm::dmat4 OrbitCamera::worldToClip(Size picture) const {
  const glm::dvec2 half = halfView(picture);
  glm::dmat4 projection(0);
  projection[0][0] = 1 / half.x;
  projection[1][1] = 1 / half.y;
  projection[2][3] = -1;
  projection[3][2] = distance_ / 1000;
  return glm::translate(projection * glm::dmat4(glm::transpose(axes())), -eye());
}

glm::dmat4 OrbitCamera::clipToRay(Size picture) const {
  return glm::scale(glm::dmat4(axes()), glm::dvec3(halfView(picture), -1));
}

double OrbitCamera::pixelSpan(double distance, Size picture) { return 2 * halfHeight * distance / picture.height; }

}  // namespace heightstack
