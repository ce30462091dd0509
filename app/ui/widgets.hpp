// Small helpers over Dear ImGui. Users' text goes through text(), never into a label or a format.
#pragma once

#include <imgui.h>

#include <string>

#include "app/ui/widget_places.hpp"

namespace heightstack {

inline void text(const std::string& words) { ImGui::TextUnformatted(words.c_str()); }

inline void wrappedText(const std::string& words, ImGuiCol colour = ImGuiCol_Text) {
  ImGui::PushStyleColor(ImGuiCol_Text, ImGui::GetStyleColorVec4(colour));
  ImGui::PushTextWrapPos();
  text(words);
  ImGui::PopTextWrapPos();
  ImGui::PopStyleColor();
}

inline void tooltip(const std::string& words) {
  if (ImGui::IsItemHovered()) ImGui::SetTooltip("%s", words.c_str());
}

/// Records where the last widget was drawn.
inline void mark(WidgetPlaces& places, const std::string& name) {
  const ImVec2 low = ImGui::GetItemRectMin();
  const ImVec2 high = ImGui::GetItemRectMax();
  places[name] = {static_cast<int>(low.x), static_cast<int>(low.y), static_cast<int>(high.x), static_cast<int>(high.y)};
}

inline bool button(WidgetPlaces& places, const char* label) {
  const bool pressed = ImGui::Button(label);
  mark(places, label);
  return pressed;
}

}  // namespace heightstack
