// Cameras. Camera space is ground metres, with heights multiplied by the exaggeration.
#pragma once

#include <glm/mat3x3.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <optional>
#include <span>

#include "app/stack/view.hpp"
#include "kernels/geometry.hpp"

namespace heightstack {

/// An axis-aligned bounding box.
struct Bounds {
  glm::dvec3 low{0};
  glm::dvec3 high{1, 1, 0};

  glm::dvec3 centre() const { return (low + high) / 2.0; }
  double diagonal() const;
  double distanceTo(glm::dvec3 point) const;
  /// Returns the greatest dot product of `direction` with the offset from the centre to a point of the box.
  double reachAlong(glm::dvec3 direction) const;
};

struct Ray {
  glm::dvec3 origin{0};
  glm::dvec3 direction{0, 0, -1};  ///< This is a unit vector.

  glm::dvec3 at(double distance) const { return origin + distance * direction; }
};

glm::dvec3 unitVector(Direction direction);

/// The projection from camera space to a picture. Pixels count from the upper left corner, and depth is measured along
/// the line of sight.
struct Lens {
  Size size;
  glm::dvec3 eye{0};
  glm::dmat3 axes{1};  ///< Its columns are right, up and back.
  bool orthographic = false;
  double pixel = 1;     ///< The width of a pixel in metres. In perspective, it is the width at a depth of one.
  double nearest = 0;   ///< The depth of the near plane. Only a perspective projection has one.
  double farthest = 1;  ///< The depth of the far plane. Only an orthographic projection has one.

  double pixelSpan(double depth) const { return orthographic ? pixel : pixel * depth; }
  double depthOf(glm::dvec3 point) const;
  /// Returns the pixel at which a point appears, or nothing if the point is behind the eye.
  std::optional<glm::dvec2> pixelOf(glm::dvec3 point) const;
  glm::dvec3 pointAt(glm::dvec2 position, double depth) const;
  Ray rayThrough(glm::dvec2 position) const;
  /// Returns a pixel's offset from the centre of the picture, rightward and upward.
  glm::dvec2 offsetOf(glm::dvec2 position) const {
    return {position.x - size.width / 2.0, size.height / 2.0 - position.y};
  }
};

/// A perspective camera that turns about a target. Its top view is orthographic, with north up.
class OrbitCamera {
 public:
  /// Returns the nearest camera that shows all the boxes within `part` of a picture. `boxes` must not be empty.
  static OrbitCamera framing(std::span<const Bounds> boxes, Direction direction, Size picture, Rect part);
  /// Returns a turntable camera that keeps the box within `part` of a picture through a whole turn.
  static OrbitCamera circling(const Bounds& bounds, Direction direction, Size picture, Rect part);

  /// orbit() and lookAround() take a drag in picture heights, rightward and downward. Both end the top view.
  void orbit(glm::dvec2 drag);
  void lookAround(glm::dvec2 drag);
  /// Moves towards a point if `steps` is positive, and away if it is negative. The point stays at the same pixel.
  void zoom(double steps, glm::dvec3 towards);
  void move(glm::dvec3 by) { target_ += by; }
  /// Moves the target along the line of sight to a depth. The eye does not move.
  void focusAt(double depth);
  void lookFrom(Direction direction);

  Direction direction() const { return direction_; }
  bool isTopView() const { return direction_ == fromTheTop; }
  double distance() const { return distance_; }
  glm::dvec3 target() const { return target_; }
  glm::dvec3 eye() const { return target_ + distance_ * unitVector(direction_); }
  /// Returns a matrix whose columns are right, up and back.
  glm::dmat3 axes() const;
  /// Returns the projection. In the top view, its depth range covers the whole height of `bounds`.
  Lens lens(Size picture, const Bounds& bounds) const;

  bool operator==(const OrbitCamera&) const = default;

 private:
  glm::dvec3 target_{0};
  Direction direction_;
  double distance_ = 1;
  double framedDistance_ = 1;
};

}  // namespace heightstack
