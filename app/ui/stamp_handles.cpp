#include "app/ui/stamp_handles.hpp"

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>

#include "app/ui/new_layers.hpp"
#include "app/ui/view_widgets.hpp"

namespace heightstack {
namespace {

constexpr int stepsPerSide = 12;

glm::dvec2 mousePoint() { return {ImGui::GetMousePos().x, ImGui::GetMousePos().y}; }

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

/// Selects the smallest stamp at a point, since it is the hardest to reach in any other way.
void selectStampAt(Editor& editor, glm::dvec2 ground) {
  double least = HeightRange::infinity;
  for (const std::size_t layer : editor.workspace.liveTerrain()->terrain().usedLayers()) {
    const std::optional<Frame>& frame = editor.workspace.liveTerrain()->terrain().plan().layers[layer].frame;
    if (!frame || !holds(*frame, ground) || frame->width * frame->length > least || editor.planOf(layer) == nullptr)
      continue;
    least = frame->width * frame->length;
    editor.document().select(layer);
  }
}

std::optional<Frame> selectedFrame(const Editor& editor) {
  const std::optional<std::size_t> selected = editor.document().selected();
  const LayerPlan* plan = selected && editor.workspace.vertices() ? editor.planOf(*selected) : nullptr;
  return plan ? plan->frame : std::nullopt;
}

}  // namespace

void StampHandles::followGround(const Frame& frame, const VertexBuffer& vertices) {
  if (frame == frame_ && vertices.revision() == revision_ && !handles_.empty()) return;
  frame_ = frame;
  revision_ = vertices.revision();
  const Grid& grid = vertices.grid();
  const auto onGround = [&](glm::dvec2 share) {
    const glm::dvec2 point = groundOf(frame, share);
    const double height =
        vertices.heightAt({std::clamp(point.x, 0.0, grid.eastWest()), std::clamp(point.y, 0.0, grid.northSouth())});
    const double fallback = vertices.heights().empty() ? 0 : vertices.heights().low;
    return glm::dvec3(point, std::isnan(height) ? fallback : height);
  };
  constexpr glm::dvec2 corners[] = {{-1, 1}, {1, 1}, {1, -1}, {-1, -1}, {-1, 1}};
  outline_.clear();
  handles_ = {{Grip::move, onGround({0, 0})}, {Grip::turn, onGround({0, 1.3})}};
  for (int side = 0; side < 4; ++side) {
    for (int step = 0; step < stepsPerSide; ++step)
      outline_.push_back(onGround(glm::mix(corners[side], corners[side + 1], 1.0 * step / stepsPerSide)));
    handles_.push_back({Grip::size, outline_[side * stepsPerSide]});
  }
}

const StampHandles::Handle* StampHandles::handleUnderMouse(const Viewport& viewport) const {
  const Handle* nearest = nullptr;
  double reach = ImGui::GetIO().WantCaptureMouse || viewport.isDrawingSection() ? 0 : 0.85 * ImGui::GetFontSize();
  for (const Handle& handle : handles_) {
    const std::optional<glm::dvec2> point = viewport.project(handle.ground);
    if (!point || !(glm::distance(*point, mousePoint()) < reach)) continue;
    reach = glm::distance(*point, mousePoint());
    nearest = &handle;
  }
  return nearest;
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
    const Handle* handle = place != nullptr && *place ? handleUnderMouse(viewport) : nullptr;
    const std::optional<glm::dvec2> from = handle ? mouseAtLevel(viewport, handle->ground.z) : std::nullopt;
    if (from) drag_ = Drag{handle->grip, {*from, handle->ground.z}, place->value_or(Placement{})};
    isClick_ = !drag_ && !ImGui::GetIO().WantCaptureMouse && !viewport.isDrawingSection();
  }
  if (ImGui::IsMouseDragging(ImGuiMouseButton_Left)) isClick_ = false;
  if (ImGui::IsMouseReleased(ImGuiMouseButton_Left) && std::exchange(isClick_, false) &&
      editor.workspace.liveTerrain() != nullptr) {
    if (const std::optional<Readout>& readout = viewport.readout())
      selectStampAt(editor, {readout->ground.x, readout->ground.y});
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

  const float em = ImGui::GetFontSize();
  const ImU32 shadow = IM_COL32(0, 0, 0, 110);
  const ImU32 ink = IM_COL32(255, 255, 255, 235);
  ImDrawList& shapes = *ImGui::GetBackgroundDrawList();
  const auto line = [&](glm::dvec3 from, glm::dvec3 to) {
    const auto [start, end] = std::pair(viewport.project(from), viewport.project(to));
    if (!start || !end) return;
    shapes.AddLine(windowPointOf(*start + 1.0), windowPointOf(*end + 1.0), shadow, 0.12f * em);
    shapes.AddLine(windowPointOf(*start), windowPointOf(*end), ink, 0.09f * em);
  };
  for (std::size_t i = 0; i < outline_.size(); ++i) line(outline_[i], outline_[(i + 1) % outline_.size()]);
  line(outline_[stepsPerSide / 2], handles_[1].ground);

  constexpr const char* names[] = {"move", "turn", "size"};
  const Handle* hovered = drag_ ? nullptr : handleUnderMouse(viewport);
  if (hovered != nullptr) ImGui::SetTooltip("Drag to %s", names[static_cast<int>(hovered->grip)]);
  for (const Handle& handle : handles_) {
    const std::optional<glm::dvec2> point = viewport.project(handle.ground);
    if (!point) continue;
    const bool isLit = &handle == hovered || (drag_ && drag_->grip == handle.grip);
    const float radius = (handle.grip == Grip::move ? 0.5f : 0.38f) * em;
    const int sides = handle.grip == Grip::size ? 4 : 24;
    shapes.AddNgonFilled(windowPointOf(*point), radius + 0.12f * em, shadow, sides);
    shapes.AddNgonFilled(windowPointOf(*point), radius, isLit ? ImGui::GetColorU32(ImGuiCol_CheckMark) : ink, sides);
    if (handle.grip == Grip::turn) shapes.AddCircleFilled(windowPointOf(*point), 0.5f * radius, shadow);
    const glm::ivec2 pixel(*point);
    editor.places[names[static_cast<int>(handle.grip)]] = Rect{pixel.x, pixel.y, pixel.x, pixel.y}.grown(4);
  }
}

}  // namespace heightstack
