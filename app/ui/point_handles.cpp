#include "app/ui/point_handles.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <glm/glm.hpp>
#include <utility>

#include "app/ui/ground_overlay.hpp"
#include "app/ui/new_layers.hpp"
#include "app/ui/setting_fields.hpp"

namespace heightstack {
namespace {

/// Each handle and each piece of an outline waits for GL, and each line takes room in ImGui's buffers.
constexpr std::size_t mostHandles = 200;
constexpr double outlinePieces = 48;
constexpr std::size_t mostLines = 3000;

void drawCourses(const Viewport& viewport, const FittedShape& shape) {
  std::size_t stations = 0;
  for (const Course& course : shape.courses) stations += course.stations.size();
  if (shape.courses.size() > mostLines / 4) return;
  const std::size_t stride = divideUp(stations, mostLines);
  const auto placeOf = [](const Station& station) { return glm::dvec3(station.at.x, station.at.y, station.bed); };
  for (const Course& course : shape.courses) {
    for (std::size_t i = 0; i + 1 < course.stations.size(); i += stride) {
      const Station& next = course.stations[std::min(i + stride, course.stations.size() - 1)];
      if (std::isnan(next.bed)) break;
      drawPath(viewport, std::array{placeOf(course.stations[i]), placeOf(next)}, false,
               next.isTooSteep ? IM_COL32(255, 80, 60, 255) : IM_COL32(255, 255, 255, 150));
    }
  }
}

}  // namespace

void PointHandles::addHandles(PointAddress address, const EditablePath& path, const VertexBuffer& vertices) {
  ShapePoints corners = *path.points;
  if (path.isClosed) corners.push_back(corners.front());
  double length = 0;
  for (std::size_t i = 1; i < corners.size(); ++i) length += (corners[i].at - corners[i - 1].at).length();
  const ShapePoints curve = path.isSmooth ? curveThrough(corners, length / 2000) : corners;
  auto from = curve.begin();
  for (; address.index < std::min(path.points->size(), mostHandles); ++address.index) {
    handles_.push_back({address, false});
    places_.push_back(onGround(vertices, corners[address.index].at));
    if (address.index + 1 == corners.size()) break;
    const auto to = std::ranges::find(from, curve.end(), corners[address.index + 1].at, &ShapePoint::at);
    if (to == from || to == curve.end()) continue;
    handles_.push_back({{address.layer, address.path, address.index + 1}, true});
    places_.push_back(onGround(vertices, (from[(to - from) / 2].at + from[(to - from + 1) / 2].at) * 0.5));
    from = to;
  }
  if (!path.isClosed || length == 0) return;
  std::vector<glm::dvec3>& outline = outlines_.emplace_back();
  for (std::size_t i = 1; i < std::min(curve.size(), 2 * mostHandles); ++i) {
    const Point way = curve[i].at - curve[i - 1].at;
    const int pieces = static_cast<int>(std::ceil(outlinePieces * way.length() / length));
    for (int n = 0; n < pieces; ++n) outline.push_back(onGround(vertices, curve[i - 1].at + way * (1.0 * n / pieces)));
  }
}

void PointHandles::followGround(const Editor& editor, const VertexBuffer& vertices) {
  const std::vector<EditablePath> paths = selectedPaths(editor);
  std::vector<ShapePoints> points(paths.size());
  std::ranges::transform(paths, points.begin(), [](const EditablePath& path) { return *path.points; });
  const std::size_t layer = editor.document().selected().value_or(0);
  if (points == points_ && vertices.revision() == revision_ && (handles_.empty() || handles_[0].address.layer == layer))
    return;
  points_ = std::move(points);
  revision_ = vertices.revision();
  handles_.clear();
  places_.clear();
  outlines_.clear();
  for (std::size_t i = 0; i < paths.size(); ++i) addHandles({layer, i, 0}, paths[i], vertices);
}

bool PointHandles::takeInput(Editor& editor, const Viewport& viewport) {
  if (editor.workspace.vertices() == nullptr) return false;
  if (!ImGui::IsMouseDown(ImGuiMouseButton_Left) || selectedPoint(editor) == nullptr) drag_.reset();
  const bool isPressed = ImGui::IsMouseClicked(ImGuiMouseButton_Left);
  if (isPressed || ImGui::IsMouseClicked(ImGuiMouseButton_Right)) {
    followGround(editor, *editor.workspace.vertices());
    const std::optional<std::size_t> found = handleUnderMouse(viewport, places_);
    if (isPressed && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) editor.point.reset();
    if (!found || (handles_[*found].isBetween && !isPressed)) return false;
    const auto [address, isBetween] = handles_[*found];
    editor.point = address;
    ShapePoints& points = *selectedPaths(editor)[address.path].points;
    if (isBetween)
      points.insert(points.begin() + static_cast<std::ptrdiff_t>(address.index),
                    {tidied({places_[*found].x, places_[*found].y}, editor.grid())});
    if (isPressed)
      drag_ = Drag{viewport.groundPicture(), viewport.project(places_[*found]).value_or(mousePoint()) - mousePoint()};
    wantsMenu_ = !isPressed;
  }
  if (!drag_) return wantsMenu_;
  drag_->hasMoved = drag_->hasMoved || ImGui::IsMouseDragging(ImGuiMouseButton_Left, 3);
  const std::optional<glm::dvec3> ground = drag_->ground.pointAt(mousePoint() + drag_->offset);
  if (ShapePoint* point = selectedPoint(editor); point != nullptr && ground && drag_->hasMoved)
    point->at = tidied({ground->x, ground->y}, editor.grid());
  return true;
}

void PointHandles::showMenu(Editor& editor) {
  ShapePoint* point = selectedPoint(editor);
  if (point == nullptr || !editor.point) return ImGui::CloseCurrentPopup();
  const EditablePath path = selectedPaths(editor)[editor.point->path];
  if (bool isPinned = point->height.has_value(); path.hasHeights && ImGui::Checkbox("Pin its height", &isPinned)) {
    const double height = roundedToScale(onGround(*editor.workspace.vertices(), point->at).z, 10);
    point->height = isPinned ? std::optional(height) : std::nullopt;
  }
  mark(editor.places, "Pin its height");
  if (point->height) {
    ImGui::SetNextItemWidth(9 * ImGui::GetFontSize());
    field({"height", "", quantities::metres}, *point->height);
    mark(editor.places, "pinned height");
  }
  if (ImGui::MenuItem("Delete the point", "Delete", false, path.points->size() > path.leastPoints()))
    removeSelectedPoint(editor);
  mark(editor.places, "Delete the point");
}

void PointHandles::draw(Editor& editor, Viewport& viewport) {
  const std::optional<std::size_t> selected = editor.document().selected();
  if (editor.workspace.vertices() == nullptr || !selected || editor.planOf(*selected) == nullptr) return;
  followGround(editor, *editor.workspace.vertices());
  if (const std::shared_ptr<const FittedShape> shape = editor.workspace.liveTerrain()->fitOf(*selected)) {
    if (shape->type != ShapeType::pad) drawCourses(viewport, *shape);
    viewport.showProfile(shape, colourOf(editor.document().stack(), *selected));
  }
  for (const std::vector<glm::dvec3>& outline : outlines_) drawPath(viewport, outline, true);
  const std::size_t hovered = drag_ ? SIZE_MAX : handleUnderMouse(viewport, places_).value_or(SIZE_MAX);
  for (std::size_t i = 0; i < handles_.size(); ++i) {
    const auto [address, isBetween] = handles_[i];
    const bool isPinned = !isBetween && points_[address.path][address.index].height;
    drawHandle(viewport, places_[i], isBetween ? 0.17f : 0.4f, isPinned ? 4 : 20,
               hovered == i || (!isBetween && editor.point == address), editor.places,
               fmt::format("{} {}", isBetween ? "before point" : "point", address.index));
  }
  if (!ImGui::IsMouseDown(ImGuiMouseButton_Right) && std::exchange(wantsMenu_, false)) ImGui::OpenPopup("point");
  if (!ImGui::BeginPopup("point")) return;
  showMenu(editor);
  ImGui::EndPopup();
}

}  // namespace heightstack
