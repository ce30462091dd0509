// Moves a camera by the mouse and the keyboard.
#pragma once

#include <optional>

#include "app/render/camera.hpp"

namespace heightstack {

class Navigator {
 public:
  /// What the mouse is over, in the camera's space.
  struct Pointer {
    Lens lens;
    glm::dvec2 pixel{0};
    glm::dvec2 moved{0};  ///< In pixels, since the last frame.
    std::optional<glm::dvec3> ground;
  };

  /// Orbits, pans, looks around and zooms, by ImGui's buttons and wheel.
  void followMouse(OrbitCamera& camera, const Pointer& pointer);
  /// Flies by the keys that are held, at a pace that suits the eye's height above the ground.
  void followKeys(OrbitCamera& camera, double clearance);

  bool isFlying() const { return flying_; }

 private:
  void pan(OrbitCamera& camera, const Pointer& pointer);

  /// The point that a pan keeps under the mouse, and the normal of the plane in which it slides.
  struct Grip {
    glm::dvec3 point;
    glm::dvec3 normal;
  };

  std::optional<Grip> grip_;
  bool flying_ = false;
};

}  // namespace heightstack
