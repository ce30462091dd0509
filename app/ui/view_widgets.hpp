// Widgets that the view's tab and overlays share.
#pragma once

#include <imgui.h>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "app/ui/widgets.hpp"

namespace heightstack {

/// The window's pixels in one of ImGui's units.
inline double pixelsPerPoint() { return ImGui::GetIO().DisplayFramebufferScale.x; }

inline ImVec2 windowPointOf(glm::dvec2 point) { return {static_cast<float>(point.x), static_cast<float>(point.y)}; }

/// A square of a layer's colour, before text on the same line.
inline void layerSwatch(glm::vec3 colour) {
  const float em = ImGui::GetFontSize();
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  ImGui::GetWindowDrawList()->AddRectFilled({corner.x, corner.y + 0.16f * em},
                                            {corner.x + 0.72f * em, corner.y + 0.88f * em},
                                            ImColor(colour.r, colour.g, colour.b), 0.15f * em);
  ImGui::Dummy({0.65f * em, em});
  ImGui::SameLine();
}

/// While it lives, widgets go on a card over the terrain that lets the mouse through.
class OverlayCard {
 public:
  /// `pivot` says which point of the card lies at `place`, from 0,0 for its upper left to 1,1.
  OverlayCard(const char* id, glm::dvec2 place, ImVec2 pivot, float width) {
    const float em = ImGui::GetFontSize();
    ImGui::SetNextWindowPos(windowPointOf(place), ImGuiCond_Always, pivot);
    ImGui::SetNextWindowSize({width, 0});
    ImGui::PushStyleColor(ImGuiCol_WindowBg, {0.075f, 0.086f, 0.11f, 0.85f});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0.4f * em);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0.7f * em, 0.55f * em});
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0.45f * em, 0.2f * em});
    ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, {0.1f * em, 0.08f * em});
    ImGui::Begin(id, nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoInputs | ImGuiWindowFlags_NoFocusOnAppearing);
  }
  OverlayCard(const OverlayCard&) = delete;
  OverlayCard& operator=(const OverlayCard&) = delete;
  ~OverlayCard() {
    ImGui::End();
    ImGui::PopStyleVar(4);
    ImGui::PopStyleColor();
  }
};

}  // namespace heightstack
