// The part of the window that shows the terrain, and the input that moves its camera.
#pragma once

#include <optional>

#include "app/render/renderer.hpp"
#include "app/ui/platform.hpp"

namespace heightstack {

/// It needs a current GL context, and is used within an ImGui frame. Window points are in ImGui's coordinates.
class Viewport {
 public:
  explicit Viewport(ViewSettings settings);

  /// The pixels that it fills, from the window's upper left.
  void setArea(Rect pixels);
  /// `mouseIsTaken` while something drawn over the terrain has the mouse.
  void takeInput(const Platform& platform, bool mouseIsTaken);
  void frameAll(const VertexBuffer& vertices);
  /// Paints its area, and draws the terrain anew only if it would differ. While `editing` it favours speed.
  void draw(const VertexBuffer* vertices, bool verticesChanged, bool editing);
  /// Whether the picture will change with no further input.
  bool wantsFrames() const;

  /// The window point of a place on the ground, unless that is behind the camera.
  std::optional<glm::dvec2> project(glm::dvec3 groundMetres) const;
  /// In ground metres, with no exaggeration.
  Ray rayAt(glm::dvec2 windowPoint) const;
  const Shot& shot() const { return shot_; }

 private:
  Renderer renderer_;
  ViewSettings settings_;
  Rect area_;
  Shot shot_;
  std::optional<Shot> drawn_;
  const VertexBuffer* drawnVertices_ = nullptr;  ///< Only to compare with.
  bool framingAsked_ = false;
  double lastMoveTime_ = -1;
};

}  // namespace heightstack
