#pragma once

#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "app/render/view.hpp"
#include "kernels/geometry.hpp"

namespace heightstack {

/// The box around a terrain as it is drawn, in metres.
struct Bounds {
  glm::dvec3 low{0};
  glm::dvec3 high{0};

  static Bounds of(const Grid& grid, const HeightRange& heights, double exaggeration);
  double diagonal() const;
  double distanceTo(glm::dvec3 point) const;
};

struct Ray {
  glm::dvec3 origin{0};
  glm::dvec3 direction{0, 0, -1};  ///< Of length one.

  glm::dvec3 at(double distance) const { return origin + distance * direction; }
};

glm::dvec3 unitVector(Direction direction);

/// Looks at a target from a direction, in perspective.
class OrbitCamera {
 public:
  /// Stands as near as it can with the whole box in a picture of this size.
  static OrbitCamera framing(const Bounds& bounds, Direction direction, Size picture);

  /// Both follow a drag, given in picture heights rightward and downward.
  void orbit(glm::dvec2 drag);
  void pan(glm::dvec2 drag);
  /// Positive steps go nearer.
  void zoom(double steps);

  Direction direction() const { return direction_; }
  glm::dvec3 eye() const { return target_ + distance_ * unitVector(direction_); }
  /// Depth runs from 1 at the near plane to 0 at infinity, which keeps it precise in floats.
  glm::dmat4 worldToClip(Size picture) const;
  /// From clip coordinates to the direction in which a pixel looks.
  glm::dmat4 clipToRay(Size picture) const;
  /// The metres that one pixel spans at a distance.
  static double pixelSpan(double distance, Size picture);

  bool operator==(const OrbitCamera&) const = default;

 private:
  /// Its columns are right, up and back.
  glm::dmat3 axes() const;

  glm::dvec3 target_{0};
  Direction direction_;
  double distance_ = 1;
  double framedDistance_ = 1;
};

}  // namespace heightstack
