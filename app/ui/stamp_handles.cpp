#include "app/ui/stamp_handles.hpp"

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>

#include "app/ui/ground_overlay.hpp"
#include "app/ui/new_layers.hpp"
#include "app/ui/view_widgets.hpp"

namespace heightstack {
namespace {

constexpr int stepsPerSide = 12;

/// Returns the ground point at `share`, which runs from -1 to 1 across the frame and along it.
glm::dvec2 groundOf(const Frame& frame, glm::dvec2 share) {
  const auto [cos, sin] = frame.turn();
  const glm::dvec2 local = share * glm::dvec2(frame.width, frame.length) / 2.0;
  return {frame.x + local.x * cos - local.y * sin, frame.y + local.x * sin + local.y * cos};
}

bool holds(const Frame& frame, glm::dvec2 ground) {
  const auto [cos, sin] = frame.turn();
  const glm::dvec2 from = ground - glm::dvec2(frame.x, frame.y);
  return std::abs(from.x * cos + from.y * sin) <= frame.width / 2 &&
         std::abs(from.y * cos - from.x * sin) <= frame.length / 2;
}

std::optional<glm::dvec2> mouseAtLevel(const Viewport& viewport, double height) {
  const Ray ray = viewport.rayAt(mousePoint());
  const double distance = (height - ray.origin.z) / ray.direction.z;
  // Towards the horizon a pixel is worth any number of kilometres.
  if (std::abs(ray.direction.z) < 0.01 || distance < 0) return std::nullopt;
  return glm::dvec2(ray.origin + distance * ray.direction);
}

std::optional<Frame> selectedFrame(const Editor& editor) {
  const std::optional<std::size_t> selected = editor.document().selected();
  const LayerPlan* plan = selected && editor.workspace.vertices() ? editor.planOf(*selected) : nullptr;
  return plan && !editor.document().stack().layers[selected.value_or(0)].scatter ? plan->frame : std::nullopt;
}

}  // namespace

std::optional<std::size_t> stampAt(const Terrain& terrain, glm::dvec2 ground) {
  std::optional<std::size_t> smallest;
  double least = HeightRange::infinity;
  for (const std::size_t layer : terrain.usedLayers()) {
    const std::optional<Frame>& frame = terrain.plan().layers[layer].frame;
    if (!frame || terrain.stack().layers[layer].scatter || !holds(*frame, ground) ||
        frame->width * frame->length > least)
      continue;
    least = frame->width * frame->length;
    smallest = layer;
  }
  return smallest;
}

void StampHandles::followGround(const Frame& frame, const VertexBuffer& vertices) {
  if (frame == frame_ && vertices.revision() == revision_ && !handles_.empty()) return;
  frame_ = frame;
  revision_ = vertices.revision();
  const auto at = [&](glm::dvec2 share) {
    const glm::dvec2 point = groundOf(frame, share);
    return onGround(vertices, {point.x, point.y});
  };
  constexpr glm::dvec2 corners[] = {{-1, 1}, {1, 1}, {1, -1}, {-1, -1}, {-1, 1}};
  outline_.clear();
  handles_ = {at({0, 0}), at({0, 1.3})};
  for (int side = 0; side < 4; ++side) {
    for (int step = 0; step < stepsPerSide; ++step) {
      const glm::dvec2 share = glm::mix(corners[side], corners[side + 1], 1.0 * step / stepsPerSide);
      outline_.push_back(at(frame.shape == FrameShape::ellipse ? glm::normalize(share) : share));
    }
    handles_.push_back(outline_[side * stepsPerSide]);
  }
}

Placement StampHandles::dragged(const Drag& drag, glm::dvec2 to, double cell) {
  Placement place = drag.start;
  const glm::dvec2 middle(place.x, place.y);
  const glm::dvec2 before = glm::dvec2(drag.from) - middle;
  const glm::dvec2 after = to - middle;
  const auto tidy = [&](double metres) { return std::clamp(roundedToScale(metres, 10 * cell), -maxMetres, maxMetres); };
  if (after == before) return place;
  if (drag.grip == Grip::move) {
    place.x = tidy(place.x + after.x - before.x);
    place.y = tidy(place.y + after.y - before.y);
  } else if (drag.grip == Grip::turn) {
    const double degrees = place.rotate + glm::degrees(std::atan2(after.y, after.x) - std::atan2(before.y, before.x));
    place.rotate = std::remainder(ImGui::GetIO().KeyShift ? 15 * std::round(degrees / 15) : degrees, 360);
    place.rotate = roundedToScale(place.rotate, 10);
  } else {
    const double factor = glm::length(after) / std::max(glm::length(before), cell);
    place.width = tidy(std::max(place.width * factor, cell));
    if (place.length) place.length = tidy(std::max(*place.length * factor, cell));
  }
  return place;
}

bool StampHandles::takeInput(Editor& editor, const Viewport& viewport) {
  const std::optional<std::size_t> selected = editor.document().selected();
  std::optional<Placement>* place = selected ? &editor.document().stack().layers[*selected].place : nullptr;
  if (place == nullptr || !*place || !ImGui::IsMouseDown(ImGuiMouseButton_Left)) drag_.reset();
  if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
    const auto handle = place != nullptr && *place ? handleUnderMouse(viewport, handles_) : std::nullopt;
    const std::optional<glm::dvec2> from = handle ? mouseAtLevel(viewport, handles_[*handle].z) : std::nullopt;
    if (handle && from) drag_ = Drag{gripOf(*handle), {*from, handles_[*handle].z}, place->value_or(Placement{})};
  }
  if (!drag_ || place == nullptr) return false;
  const Grid grid = editor.grid();
  if (const std::optional<glm::dvec2> to = mouseAtLevel(viewport, drag_->from.z)) {
    *place = dragged(*drag_, *to, std::min(grid.cellWidth, grid.cellHeight));
  }
  return true;
}

void StampHandles::draw(Editor& editor, const Viewport& viewport) {
  const std::optional<Frame> frame = selectedFrame(editor);
  if (!frame) return handles_.clear();
  followGround(*frame, *editor.workspace.vertices());

  drawPath(viewport, outline_, true);
  drawPath(viewport, std::array{outline_[stepsPerSide / 2], handles_[1]}, false);

  constexpr const char* names[] = {"move", "turn", "size"};
  const std::size_t hovered = drag_ ? SIZE_MAX : handleUnderMouse(viewport, handles_).value_or(SIZE_MAX);
  if (hovered != SIZE_MAX) ImGui::SetTooltip("Drag to %s", names[static_cast<int>(gripOf(hovered))]);
  for (std::size_t i = 0; i < handles_.size(); ++i) {
    const Grip grip = gripOf(i);
    const std::optional<ImVec2> point =
        drawHandle(viewport, handles_[i], grip == Grip::move ? 0.5f : 0.38f, grip == Grip::size ? 4 : 24,
                   hovered == i || (drag_ && drag_->grip == grip), editor.places, names[static_cast<int>(grip)]);
    if (point && grip == Grip::turn)
      ImGui::GetBackgroundDrawList()->AddCircleFilled(*point, 0.19f * ImGui::GetFontSize(), IM_COL32(0, 0, 0, 110));
  }
}

}  // namespace heightstack
