// Cameras. Their space is ground metres, with heights stretched by the exaggeration.
#pragma once

#include <glm/mat3x3.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <optional>
#include <span>

#include "app/render/view.hpp"
#include "kernels/geometry.hpp"

namespace heightstack {

/// A box, such as that around a terrain as it is drawn.
struct Bounds {
  glm::dvec3 low{0};
  glm::dvec3 high{1, 1, 0};

  glm::dvec3 centre() const { return (low + high) / 2.0; }
  double diagonal() const;
  double distanceTo(glm::dvec3 point) const;
  /// How far it reaches from its centre along a direction, in multiples of that.
  double reachAlong(glm::dvec3 direction) const;
};

struct Ray {
  glm::dvec3 origin{0};
  glm::dvec3 direction{0, 0, -1};  ///< Of length one.

  glm::dvec3 at(double distance) const { return origin + distance * direction; }
};

glm::dvec3 unitVector(Direction direction);

/// How space falls on a picture. Pixels count from its upper left corner, and depths along the line of sight.
struct Lens {
  Size size;
  glm::dvec3 eye{0};
  glm::dmat3 axes{1};  ///< Its columns are right, up and back.
  bool orthographic = false;
  double pixel = 1;     ///< The metres that a pixel spans, in perspective at a depth of one.
  double nearest = 0;   ///< The least depth that is seen in perspective.
  double farthest = 1;  ///< The greatest that is seen without.

  double pixelSpan(double depth) const { return orthographic ? pixel : pixel * depth; }
  double depthOf(glm::dvec3 point) const;
  /// Nothing for a point behind the eye.
  std::optional<glm::dvec2> pixelOf(glm::dvec3 point) const;
  glm::dvec3 pointAt(glm::dvec2 place, double depth) const;
  Ray rayThrough(glm::dvec2 place) const;
  /// From the line of sight to a place in the picture, in pixels rightward and upward.
  glm::dvec2 offsetOf(glm::dvec2 place) const { return {place.x - size.width / 2.0, size.height / 2.0 - place.y}; }
};

/// Looks at a target from a direction: in perspective, or straight down with north up and without.
class OrbitCamera {
 public:
  /// Stands as near as it can with all the boxes, of which there must be one, in `part` of a picture.
  static OrbitCamera framing(std::span<const Bounds> boxes, Direction direction, Size picture, Rect part);
  /// Aims at the box's centre, from where it stays in `part` of a picture through a whole turn.
  static OrbitCamera circling(const Bounds& bounds, Direction direction, Size picture, Rect part);

  /// Each follows a drag, given in picture heights rightward and downward. Turning ends the top view.
  void orbit(glm::dvec2 drag);
  void lookAround(glm::dvec2 drag);
  /// Goes nearer to a point with positive steps, and keeps it at its pixel.
  void zoom(double steps, glm::dvec3 towards);
  void move(glm::dvec3 by) { target_ += by; }
  /// Puts the target at another depth, and leaves the eye.
  void focusAt(double depth);
  void lookFrom(Direction direction);

  Direction direction() const { return direction_; }
  bool isTopView() const { return direction_ == fromTheTop; }
  double distance() const { return distance_; }
  glm::dvec3 target() const { return target_; }
  glm::dvec3 eye() const { return target_ + distance_ * unitVector(direction_); }
  /// Its columns are right, up and back.
  glm::dmat3 axes() const;
  /// The top view takes in the whole height of `bounds`.
  Lens lens(Size picture, const Bounds& bounds) const;

  bool operator==(const OrbitCamera&) const = default;

 private:
  glm::dvec3 target_{0};
  Direction direction_;
  double distance_ = 1;
  double framedDistance_ = 1;
};

}  // namespace heightstack
