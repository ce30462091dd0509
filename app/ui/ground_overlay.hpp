// Lines and handles that tools draw over the terrain. Points are in ground metres.
#pragma once

#include <imgui.h>

#include <glm/vec3.hpp>
#include <span>

#include "app/ui/viewport.hpp"

namespace heightstack {

inline constexpr ImU32 overlayInk = IM_COL32(255, 255, 255, 235);

inline glm::dvec2 mousePoint() { return {ImGui::GetMousePos().x, ImGui::GetMousePos().y}; }

/// Returns the point of the terrain's surface. Beside the terrain it has the height of the edge. It waits for GL.
glm::dvec3 onGround(const VertexBuffer& vertices, Point point);

void drawPath(const Viewport& viewport, std::span<const glm::dvec3> points, bool isClosed, ImU32 ink = overlayInk);

/// Draws a regular polygon whose radius is in ems, and marks its place under a name. Returns its window point.
std::optional<ImVec2> drawHandle(const Viewport& viewport, glm::dvec3 ground, float radius, int sides, bool isLit,
                                 WidgetPlaces& places, const std::string& name);

/// Returns the index of the handle that is nearest to the mouse, if one is near enough to grab.
std::optional<std::size_t> handleUnderMouse(const Viewport& viewport, std::span<const glm::dvec3> handles);

}  // namespace heightstack
