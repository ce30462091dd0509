// The part of the window that shows the terrain, and the input that moves its camera.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "app/ui/platform.hpp"
#include "app/ui/view_navigator.hpp"
#include "app/ui/view_screen.hpp"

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
  /// For the next draw() only: the composite that its vertices were built from, and keysOf() its terrain.
  /// Without it, strata, maps and the readout stay as they were.
  void setLayers(Composite& composite, std::vector<LayerKey> keys);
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
  Lens lens() const { return shot_.camera.lens(shot_.size, bounds_); }
  glm::dvec2 pixelOf(glm::dvec2 windowPoint) const;
  bool followLayers(const VertexBuffer& vertices, Composite* composite);
  void keepAboveGround(const VertexBuffer& vertices);

  Screen screen_;
  Navigator navigator_;
  /// That of the vertices last drawn comes first. The other is kept while a drag's preview stands in for its vertices.
  std::array<LayerView, 2> layerViews_;
  Composite* composite_ = nullptr;
  std::vector<LayerKey> keys_;
  Rect area_;
  Shot shot_;
  Bounds bounds_;
  VertexBuffer::Revision drawnRevision_;
  double clearance_ = 1;  ///< Of the eye above the ground.
  glm::dvec3 checkedEye_{0};
  bool framingAsked_ = false;
  bool focusIsStale_ = false;
  double lastMoveTime_ = -1;
};

}  // namespace heightstack
