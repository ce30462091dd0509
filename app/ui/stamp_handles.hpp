// The outline of the selected stamp on the terrain, with handles to move, turn and size it.
#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <optional>
#include <vector>

#include "app/ui/editor.hpp"
#include "app/ui/viewport.hpp"

namespace heightstack {

/// Returns the smallest stamp at a point, since it is the hardest to reach in any other way.
std::optional<std::size_t> stampAt(const Terrain& terrain, glm::dvec2 ground);

class StampHandles {
 public:
  /// Call this before the viewport takes its input. Returns whether a handle has the mouse.
  bool takeInput(Editor& editor, const Viewport& viewport);
  /// Call this after the viewport has drawn.
  void draw(Editor& editor, const Viewport& viewport);

  bool isDragging() const { return drag_.has_value(); }

 private:
  enum class Grip : std::uint8_t { move, turn, size };
  struct Drag {
    Grip grip;
    glm::dvec3 from;  ///< The drag stays level with this point, so that changes to the ground do not move it.
    Placement start;
  };

  void followGround(const Frame& frame, const VertexBuffer& vertices);
  /// The middle comes first among the handles, then the knob, and then the corners.
  static Grip gripOf(std::size_t handle) { return static_cast<Grip>(std::min<std::size_t>(handle, 2)); }
  static Placement dragged(const Drag& drag, glm::dvec2 to, double cell);

  std::optional<Drag> drag_;
  Frame frame_;  ///< The outline and the handles were computed for this frame and `revision_`.
  VertexBuffer::Revision revision_;
  std::vector<glm::dvec3> outline_;
  std::vector<glm::dvec3> handles_;
};

}  // namespace heightstack
