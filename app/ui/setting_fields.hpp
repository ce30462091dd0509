// The widget for each type of setting. Each fills the width that is left, and returns whether it changed the value.
#pragma once

#include <imgui.h>

#include <optional>
#include <string>

#include "app/stack/settings.hpp"
#include "app/ui/widgets.hpp"

namespace heightstack {

bool field(const SettingInfo& info, double& value);
bool field(const SettingInfo& info, int& value);
bool field(const SettingInfo& info, bool& value);
bool field(const SettingInfo& info, std::string& value);
bool field(const SettingInfo& info, std::filesystem::path& value);
bool field(const SettingInfo& info, Range& value);
bool field(const SettingInfo& info, Size& value);
bool field(const SettingInfo& info, Colour& value);
bool field(const SettingInfo& info, Extent& value);
bool field(const SettingInfo& info, GridBounds& value);
bool field(const SettingInfo& info, CurvePoints& value);
/// Lists the points, each on a line of its own with any pinned height.
void pointFields(const SettingInfo& info, ShapePoints& points);

/// If `places` is given, each name in the open list is marked as "choose NAME".
template <HasNames Value>
bool field(const SettingInfo& /*info*/, Value& value, WidgetPlaces* places = nullptr) {
  const Value before = value;
  if (!ImGui::BeginCombo("##choice", std::string(nameOf(value)).c_str(), ImGuiComboFlags_HeightLarge)) return false;
  bool isChosen = false;
  for (const Named<Value>& named : namesOf(value)) {
    const bool isClicked = ImGui::Selectable(std::string(named.name).c_str(), named.value == before);
    if (places != nullptr) mark(*places, "choose " + std::string(named.name));
    if (!isClicked) continue;
    value = named.value;
    isChosen = true;
  }
  ImGui::EndCombo();
  return isChosen;
}

/// Starts a setting's line with its name, and leaves the cursor where its field goes. With `isSet` it has a box to
/// tick, and returns whether that was clicked.
bool startLine(const SettingInfo& info, std::optional<bool> isSet = std::nullopt);

}  // namespace heightstack
