// The points of the selected layer's shape and outlines, with handles to move, insert, pin and delete them.
#pragma once

#include <glm/vec3.hpp>
#include <optional>
#include <vector>

#include "app/ui/editable_paths.hpp"
#include "app/ui/viewport.hpp"

namespace heightstack {

class PointHandles {
 public:
  /// Returns whether a handle has the mouse.
  bool takeInput(Editor& editor, const Viewport& viewport);
  /// This also shows the shape's profile.
  void draw(Editor& editor, Viewport& viewport);

  bool isDragging() const { return drag_.has_value(); }

 private:
  /// A handle between two points inserts one at its index.
  struct Handle {
    PointAddress address;
    bool isBetween;
  };
  struct Drag {
    GroundPicture ground;  ///< The ground as it was, so that what the drag does to it does not move the point.
    glm::dvec2 offset;     ///< The way from the mouse to the handle, in the window.
    bool hasMoved = false;
  };

  void followGround(const Editor& editor, const VertexBuffer& vertices);
  void addHandles(PointAddress address, const EditablePath& path, const VertexBuffer& vertices);
  static void showMenu(Editor& editor);

  std::optional<Drag> drag_;
  bool wantsMenu_ = false;
  /// The handles and the outlines were computed for these points, and for `revision_`.
  std::vector<ShapePoints> points_;
  VertexBuffer::Revision revision_;
  std::vector<Handle> handles_;
  std::vector<glm::dvec3> places_;
  std::vector<std::vector<glm::dvec3>> outlines_;
};

}  // namespace heightstack
