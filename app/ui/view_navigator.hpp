// Moves a camera by the mouse and the keyboard, and keeps it framed and above the ground.
#pragma once

#include <optional>
#include <utility>

#include "app/render/render_view.hpp"
#include "app/ui/platform.hpp"

namespace heightstack {

class Navigator {
 public:
  /// The mouse's position and the ground under it, in the camera's space.
  struct Pointer {
    Lens lens;
    glm::dvec2 pixel{0};
    glm::dvec2 moved{0};  ///< The movement since the last frame, in pixels.
    std::optional<glm::dvec3> ground;
  };

  /// Orbits, pans, looks around and zooms, by ImGui's buttons and wheel.
  void followMouse(OrbitCamera& camera, const Pointer& pointer);
  /// Flies by the keys that are held, at a pace that suits the eye's height above the ground.
  void followKeys(OrbitCamera& camera, const Platform& platform, bool hasKeys);
  void toggleTopView(OrbitCamera& camera);
  void askForFraming() { framingAsked_ = true; }

  /// Call this once a frame, after input. It frames the scene if that is due, and otherwise keeps the eye above it.
  void place(RenderView& renderView, const RenderView& last, const Scene& scene);
  /// Returns whether the camera has strayed from what it turns about since this was last asked.
  bool takeLostFocus() { return std::exchange(focusIsLost_, false); }

  bool isFlying() const { return flying_; }

 private:
  void pan(OrbitCamera& camera, const Pointer& pointer);
  void keepAboveGround(RenderView& renderView, const Scene& scene);

  /// The point that a pan keeps under the mouse, and the normal of the plane in which it slides.
  struct Grip {
    glm::dvec3 point;
    glm::dvec3 normal;
  };

  std::optional<Grip> grip_;
  OrbitCamera framed_;  ///< While the camera still equals this, it is reframed when the picture changes shape.
  Direction beforeTopView_ = ViewSettings{}.camera;
  double clearance_ = 1;  ///< The eye's height above the ground.
  bool keysAreTaken_ = false;
  bool flying_ = false;
  bool framingAsked_ = false;
  bool focusIsLost_ = false;
};

}  // namespace heightstack
