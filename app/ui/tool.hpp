// What the mouse does on the terrain.
#pragma once

#include <glm/vec2.hpp>
#include <string>

#include "app/ui/editor.hpp"
#include "app/ui/viewport.hpp"

namespace heightstack {

class Tool {
 public:
  Tool() = default;
  Tool(const Tool&) = delete;
  Tool& operator=(const Tool&) = delete;
  virtual ~Tool() = default;

  /// This is called before the viewport takes its input. Returns whether the tool has the mouse.
  virtual bool takeInput(Editor& editor, Viewport& viewport, const Platform& platform) = 0;
  /// This is called after the viewport has drawn.
  virtual void draw(Editor& /*editor*/, Viewport& /*viewport*/) {}
  /// Fills the current ImGui window with the tool's own settings, if it has any.
  virtual void showOptions(Editor& /*editor*/) {}
  /// This is called when another tool is taken up.
  virtual void finish(Editor& /*editor*/, Viewport& /*viewport*/) {}
  /// Returns a line on what the user can do next.
  virtual std::string hint(const Editor& editor) const = 0;
  /// While this is true, the tool's edits are not yet a step to undo.
  virtual bool isDragging() const { return false; }
};

/// Tells a click on the terrain from a drag that moves the camera.
class ClickWatcher {
 public:
  /// Call this in every frame. Returns true when the left button comes up where it went down, unless the press
  /// `isTaken`.
  bool follow(bool isTaken);

 private:
  bool isClick_ = false;
};

}  // namespace heightstack
