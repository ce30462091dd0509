#include "app/ui/ground_overlay.hpp"

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>

#include "app/ui/view_widgets.hpp"

namespace heightstack {
namespace {

constexpr ImU32 overlayShadow = IM_COL32(0, 0, 0, 110);

}  // namespace

glm::dvec3 onGround(const VertexBuffer& vertices, Point point) {
  const Grid& grid = vertices.grid();
  const double height =
      vertices.heightAt({std::clamp(point.x, 0.0, grid.eastWest()), std::clamp(point.y, 0.0, grid.northSouth())});
  const double fallback = vertices.heights().empty() ? 0 : vertices.heights().low;
  return {point.x, point.y, std::isnan(height) ? fallback : height};
}

void drawPath(const Viewport& viewport, std::span<const glm::dvec3> points, bool isClosed, ImU32 ink) {
  const float em = ImGui::GetFontSize();
  ImDrawList& shapes = *ImGui::GetBackgroundDrawList();
  for (std::size_t i = isClosed ? 0 : 1; i < points.size(); ++i) {
    const auto [start, end] =
        std::pair(viewport.project(points[i > 0 ? i - 1 : points.size() - 1]), viewport.project(points[i]));
    if (!start || !end) continue;
    shapes.AddLine(windowPointOf(*start + 1.0), windowPointOf(*end + 1.0), overlayShadow, 0.12f * em);
    shapes.AddLine(windowPointOf(*start), windowPointOf(*end), ink, 0.09f * em);
  }
}

std::optional<ImVec2> drawHandle(const Viewport& viewport, glm::dvec3 ground, float radius, int sides, bool isLit,
                                 WidgetPlaces& places, const std::string& name) {
  const std::optional<glm::dvec2> point = viewport.project(ground);
  if (!point || glm::length(*point) > 1e6) return std::nullopt;
  const float em = ImGui::GetFontSize();
  ImDrawList& shapes = *ImGui::GetBackgroundDrawList();
  shapes.AddNgonFilled(windowPointOf(*point), (radius + 0.12f) * em, overlayShadow, sides);
  shapes.AddNgonFilled(windowPointOf(*point), radius * em, isLit ? ImGui::GetColorU32(ImGuiCol_CheckMark) : overlayInk,
                       sides);
  const glm::ivec2 pixel(*point);
  places[name] = Rect{pixel.x, pixel.y, pixel.x, pixel.y}.grown(4);
  return windowPointOf(*point);
}

std::optional<std::size_t> handleUnderMouse(const Viewport& viewport, std::span<const glm::dvec3> handles) {
  std::optional<std::size_t> nearest;
  double reach = ImGui::GetIO().WantCaptureMouse ? 0 : 0.85 * ImGui::GetFontSize();
  for (std::size_t i = 0; i < handles.size(); ++i) {
    const std::optional<glm::dvec2> point = viewport.project(handles[i]);
    if (!point || !(glm::distance(*point, mousePoint()) < reach)) continue;
    reach = glm::distance(*point, mousePoint());
    nearest = i;
  }
  return nearest;
}

}  // namespace heightstack
