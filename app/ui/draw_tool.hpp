#pragma once

#include <optional>

#include "app/ui/point_handles.hpp"
#include "app/ui/tool.hpp"

namespace heightstack {

/// Draws a new shape, or an outline for the selected layer's mask, one click for each point.
class DrawTool final : public Tool {
 public:
  /// With no type it draws an outline.
  explicit DrawTool(std::optional<ShapeType> type) : type_(type) {}

  bool takeInput(Editor& editor, Viewport& viewport, const Platform& platform) override;
  void draw(Editor& editor, Viewport& viewport) override;
  void finish(Editor& editor, Viewport& viewport) override;
  std::string hint(const Editor& editor) const override;

 private:
  bool isClosed() const { return type_.value_or(ShapeType::pad) == ShapeType::pad; }
  /// Returns the document's points, once there have been enough for a shape and unless that has been undone.
  ShapePoints* drawnPoints(const Editor& editor) const;
  void addPoint(Editor& editor, glm::dvec3 ground);
  void startLayer(Editor& editor);

  std::optional<ShapeType> type_;
  ClickWatcher clicks_;
  PointHandles handles_;
  std::vector<glm::dvec3> clicked_;     ///< The points so far, with the heights that the ground had.
  std::optional<PointAddress> target_;  ///< The layer and the path that they go to.
};

}  // namespace heightstack
