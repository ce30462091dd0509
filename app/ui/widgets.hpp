// Small helpers over Dear ImGui. Users' text goes through text(), never into a label or a format.
#pragma once

#include <imgui.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "app/support/wording.hpp"
#include "app/ui/fonts.hpp"
#include "app/ui/widget_places.hpp"

namespace heightstack {

inline constexpr ImGuiWindowFlags fixedWindow = ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove;
inline constexpr ImU32 troubleColour = IM_COL32(0xf0, 0xa8, 0x60, 0xff);

inline void text(const std::string& words) {
  noteLetters(words);
  ImGui::TextUnformatted(wordedAsLabels(words).c_str());
}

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
  noteLetters(words);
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

/// Returns true to the first caller in a frame in which Escape went down, so that it closes only one thing.
inline bool takeEscape() {
  static double takenAt = -1;
  return ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Escape), false) &&
         std::exchange(takenAt, ImGui::GetTime()) != ImGui::GetTime();
}

inline void tooltip(const std::string& words) {
  if (!ImGui::IsItemHovered()) return;
  ImGui::BeginTooltip();
  ImGui::PushTextWrapPos(26 * ImGui::GetFontSize());
  text(words);
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

/// Returns whether the mouse is over the place of the next field.
inline bool isOverNextField() {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  return ImGui::IsMouseHoveringRect(corner, {corner.x + ImGui::CalcItemWidth(), corner.y + ImGui::GetFrameHeight()});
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

/// Shows a slider, whose number a double-click types. Returns whether the value changed.
template <class Number>
bool slider(const char* label, Number& value, Number low, Number high, const char* format, ImGuiSliderFlags flags = 0) {
  static Number beforeClick = 0;
  const Number before = value;
  const bool isTyped = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left) && ImGui::IsWindowHovered() &&
                       isOverNextField() && !ImGui::GetIO().WantTextInput;
  // The first click has moved the slider, and ImGui starts typing only with Ctrl.
  if (isTyped) value = beforeClick;
  const bool hadControl = std::exchange(ImGui::GetIO().KeyCtrl, ImGui::GetIO().KeyCtrl || isTyped);
  const DecimalCommas commas;
  ImGui::SliderScalar(label, std::is_integral_v<Number> ? ImGuiDataType_S32 : ImGuiDataType_Double, &value, &low, &high,
                      format, flags | ImGuiSliderFlags_AlwaysClamp);
  ImGui::GetIO().KeyCtrl = hadControl;
  if (ImGui::IsItemActivated() && !isTyped) beforeClick = before;
  return value != before;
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

/// Shows one of several buttons, of which one is chosen.
inline bool choiceButton(WidgetPlaces& places, const char* label, bool isChosen, float width = 0) {
  for (const ImGuiCol part : {ImGuiCol_Button, ImGuiCol_ButtonHovered})
    ImGui::PushStyleColor(part, ImGui::GetColorU32(isChosen ? ImGuiCol_SliderGrab : part));
  const bool pressed = ImGui::Button(label, {width, 0});
  ImGui::PopStyleColor(2);
  mark(places, label);
  return pressed;
}

}  // namespace heightstack
