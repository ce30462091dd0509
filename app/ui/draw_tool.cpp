#include "app/ui/draw_tool.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <glm/glm.hpp>

#include "app/stack/names.hpp"
#include "app/ui/ground_overlay.hpp"
#include "app/ui/new_layers.hpp"

namespace heightstack {

ShapePoints* DrawTool::drawnPoints(const Editor& editor) const {
  const std::vector<EditablePath> paths = selectedPaths(editor);
  if (!target_ || target_->layer != editor.document().selected() || target_->path >= paths.size()) return nullptr;
  ShapePoints* points = paths[target_->path].points;
  return points->front().at == Point{clicked_.front().x, clicked_.front().y} ? points : nullptr;
}

void DrawTool::startLayer(Editor& editor) {
  ShapePoints points(clicked_.size());
  std::ranges::transform(clicked_, points.begin(), [](glm::dvec3 point) { return ShapePoint{{point.x, point.y}}; });
  Document& document = editor.document();
  if (type_) {
    LayerSettings layer = newShape(*type_, editor.grid(), editor.heights());
    std::get<Shape>(layer.content).points = points;
    addOnTop(document, std::move(layer));
  } else if (const std::optional<std::size_t> selected = document.selected()) {
    // The outline limits the layer's one rule, and otherwise adds to where the layer applies.
    Masks& masks = document.stack().layers[*selected].masks;
    if (masks.size() != 1 || !masks[0].points.empty() || masks[0].invert) masks.emplace_back();
    masks.back().points = points;
    masks.back().feather = roundedRadiusOn(editor.grid());
  }
  const std::vector<EditablePath> paths = selectedPaths(editor);
  if (!paths.empty()) target_ = PointAddress{document.selected().value_or(0), type_ ? 0 : paths.size() - 1};
}

void DrawTool::addPoint(Editor& editor, glm::dvec3 ground) {
  const Point point = tidied({ground.x, ground.y}, editor.grid());
  clicked_.emplace_back(point.x, point.y, ground.z);
  if (ShapePoints* points = drawnPoints(editor)) return points->push_back({point});
  if (clicked_.size() >= (isClosed() ? 3U : 2U)) startLayer(editor);
}

bool DrawTool::takeInput(Editor& editor, Viewport& viewport, const Platform& platform) {
  // Undoing takes points back, and selecting another layer starts afresh.
  if (const ShapePoints* points = drawnPoints(editor); target_) {
    clicked_.resize(std::min(points != nullptr ? points->size() : 0, clicked_.size()));
    if (clicked_.empty()) target_.reset();
  }
  bool ends = !ImGui::GetIO().WantTextInput && std::ranges::contains(platform.pressedKeys(), "Enter");
  if (clicks_.follow(false) && editor.workspace.vertices() != nullptr && (type_ || editor.document().selected())) {
    const auto isUnderMouse = [&](glm::dvec3 point) {
      return handleUnderMouse(viewport, std::array{point, onGround(*editor.workspace.vertices(), {point.x, point.y})})
          .has_value();
    };
    const bool repeats =
        !clicked_.empty() && (isUnderMouse(clicked_.back()) || (isClosed() && isUnderMouse(clicked_.front())));
    const std::optional<glm::dvec3> ground = viewport.groundUnder(mousePoint());
    if (ground && !repeats) addPoint(editor, *ground);
    ends = repeats && target_;
  }
  if (ends) editor.tool = ToolKind::select;
  return false;
}

void DrawTool::draw(Editor& editor, Viewport& viewport) {
  if (target_) handles_.draw(editor, viewport);
  if (!target_) drawPath(viewport, clicked_, false);
  for (std::size_t i = 0; !target_ && i < clicked_.size(); ++i)
    drawHandle(viewport, clicked_[i], 0.4f, 20, false, editor.places, fmt::format("point {}", i));
  const std::optional<glm::dvec3> ground = clicked_.empty() ? std::nullopt : viewport.groundUnder(mousePoint());
  if (ground) drawPath(viewport, std::array{clicked_.back(), *ground}, false, IM_COL32(255, 255, 255, 130));
}

void DrawTool::finish(Editor& editor, Viewport& /*viewport*/) {
  // A river that was drawn from its mouth would be a gorge at the level of the mouth.
  ShapePoints* points = drawnPoints(editor);
  if (points != nullptr && type_ == ShapeType::river && clicked_.back().z > clicked_.front().z)
    std::ranges::reverse(*points);
  clicked_.clear();
  target_.reset();
}

std::string DrawTool::hint(const Editor& editor) const {
  if (!type_ && !editor.document().selected()) return "Select the layer that the outline is to limit.";
  if (target_)
    return "Click to add a point. Click the last one again, or press Enter, to finish. Ctrl+Z takes one back.";
  if (!type_) return "Click the corners of the area that the selected layer is to stay within.";
  if (type_ == ShapeType::river) return "Click along the river, from its source to its mouth. Drag to orbit.";
  return fmt::format("Click {} the {}. Drag to orbit.", isClosed() ? "the corners of" : "along", nameOf(*type_));
}

}  // namespace heightstack
