// Small helpers over Dear ImGui. Users' text goes through text(), never into a label or a format.
#pragma once

#include <imgui.h>

#include <algorithm>
#include <string>
#include <vector>

#include "app/support/wording.hpp"
#include "app/ui/widget_places.hpp"

namespace heightstack {

inline constexpr ImGuiWindowFlags fixedWindow = ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove;
inline constexpr ImU32 troubleColour = IM_COL32(0xf0, 0xa8, 0x60, 0xff);

inline void text(const std::string& words) { ImGui::TextUnformatted(wordedAsLabels(words).c_str()); }

inline void colouredText(const std::string& words, ImU32 colour) {
  ImGui::PushStyleColor(ImGuiCol_Text, colour);
  text(words);
  ImGui::PopStyleColor();
}

inline void wrappedText(const std::string& words, ImGuiCol colour = ImGuiCol_Text) {
  ImGui::PushTextWrapPos();
  colouredText(words, ImGui::GetColorU32(colour));
  ImGui::PopTextWrapPos();
}

/// Writes text over the last widget, clipped to its rectangle.
inline void caption(const std::string& words, ImVec2 inset) {
  const ImVec2 low = ImGui::GetItemRectMin();
  const ImVec4 clip{low.x, low.y, ImGui::GetItemRectMax().x - inset.x, ImGui::GetItemRectMax().y};
  ImGui::GetWindowDrawList()->AddText(nullptr, 0, {low.x + inset.x, low.y + inset.y}, ImGui::GetColorU32(ImGuiCol_Text),
                                      words.c_str(), nullptr, 0, &clip);
}

/// Shows a button that fills the remaining width.
inline bool textButton(const std::string& words) {
  const bool pressed = ImGui::Button("##text", {-1, 0});
  caption(words, ImGui::GetStyle().FramePadding);
  return pressed;
}

/// Shows a line of a menu.
inline bool textItem(const std::string& words) {
  const ImVec2 spacing = ImGui::GetStyle().ItemSpacing;
  const bool pressed = ImGui::Selectable("##text", false, 0, ImGui::CalcTextSize(words.c_str()));
  caption(words, {spacing.x / 2, spacing.y / 2});
  return pressed;
}

/// Begins a modal popup in the middle of the window, to be ended with EndPopup. With no height it fits its contents.
inline bool beginDialog(const char* title, ImVec2 size) {
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({window.x / 2, window.y / 2}, ImGuiCond_Always, {0.5f, 0.5f});
  ImGui::SetNextWindowSize({std::min(size.x, 0.9f * window.x), size.y});
  return ImGui::BeginPopupModal(title, nullptr, ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
}

inline bool isEscapePressed() { return ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Escape)); }

inline void tooltip(const std::string& words) {
  if (ImGui::IsItemHovered()) ImGui::SetTooltip("%s", words.c_str());
}

/// Turns typed commas into points for as long as it lives. A number's field would drop them, and take 12,5 for 125.
class DecimalCommas {
 public:
  DecimalCommas() { std::ranges::replace(queue_, ImWchar{','}, ImWchar{'.'}); }
  DecimalCommas(const DecimalCommas&) = delete;
  DecimalCommas& operator=(const DecimalCommas&) = delete;
  ~DecimalCommas() {
    if (!queue_.empty()) std::ranges::copy(typed_, queue_.begin());
  }

 private:
  /// The field that has the focus empties this queue.
  ImVector<ImWchar>& queue_ = ImGui::GetIO().InputQueueCharacters;
  std::vector<ImWchar> typed_{queue_.begin(), queue_.end()};
};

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
