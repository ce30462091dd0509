// Converts between the window's pixels and ImGui's points.
#pragma once

#include <imgui.h>

#include <glm/vec2.hpp>

#include "app/ui/widgets.hpp"

namespace heightstack {

/// Returns the number of window pixels in one of ImGui's units.
inline double pixelsPerPoint() { return ImGui::GetIO().DisplayFramebufferScale.x; }

inline ImVec2 windowPointOf(glm::dvec2 point) { return {static_cast<float>(point.x), static_cast<float>(point.y)}; }

}  // namespace heightstack
