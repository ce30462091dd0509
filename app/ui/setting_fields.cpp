#include "app/ui/setting_fields.hpp"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "app/ui/widgets.hpp"
#include "kernels/layer_describer.hpp"

namespace heightstack {
namespace {

/// Returns how much a pixel of dragging is worth: a round number, near a hundredth of the value when the drag began.
float dragSpeedFor(const Quantity& quantity, double magnitude) {
  static float heldSpeed = 1;
  if (ImGui::IsAnyItemActive()) return heldSpeed;
  const double span = quantity.high - quantity.low;
  double step = std::max(magnitude, quantity.unit.empty() ? 1.0 : 10.0) / 100;
  if (quantity.unit == "°") step = 1;
  if (span <= 10) step = 0.01;
  const auto speed = static_cast<float>(std::pow(10, std::round(std::log10(step))));
  if (isOverNextField()) heldSpeed = speed;
  return speed;
}

template <std::size_t Count>
bool numbers(const SettingInfo& info, std::array<double, Count>& values) {
  const Quantity& quantity = info.quantity;
  const std::array<double, Count> before = values;
  const double magnitude = Count == 2 ? std::abs(values.back() - values[0]) : std::abs(values[0]);
  const float speed = dragSpeedFor(quantity, magnitude);
  const std::string format =
      (quantity.unit.starts_with("m") ? "%.10g " : "%.10g") + std::string(quantity.unit == "%" ? "%%" : quantity.unit);
  const DecimalCommas commas;
  if (!ImGui::DragScalarN("##number", ImGuiDataType_Double, values.data(), Count, speed, nullptr, nullptr,
                          format.c_str()))
    return false;
  const bool isDragged = ImGui::IsMouseDragging(ImGuiMouseButton_Left, 0);
  // Dragging adds up floats, whose stray digits would end up in the stack file.
  const double power = std::pow(10, std::max(1 - std::round(std::log10(speed)), 0.0f));
  for (std::size_t i = 0; i < Count; ++i) {
    if (isDragged && values[i] != before[i]) values[i] = std::round(values[i] * power) / power;
    values[i] = std::isnan(values[i]) ? before[i] : std::clamp(values[i], quantity.low, quantity.high);
  }
  return values != before;
}

void plotCurve(const Curve& curve, float width) {
  const std::vector<CurveSegment> segments = segmentsOf(curve.curve());
  std::array<float, 65> heights{};
  for (std::size_t i = 0; i < heights.size(); ++i) {
    const float in =
        std::lerp(segments.front().from, segments.back().from, static_cast<float>(i) / (heights.size() - 1));
    const CurveSegment& segment = *std::prev(std::ranges::upper_bound(segments, in, {}, &CurveSegment::from));
    const float t = in - segment.from;
    heights[i] = segment.constant + t * (segment.linear + t * (segment.quadratic + t * segment.cubic));
  }
  ImGui::PlotLines("##curve", heights.data(), heights.size(), 0, nullptr, FLT_MAX, FLT_MAX, {width, 0.6f * width});
}

/// The stack file's keys are the field's terms. Some have a plainer word for the panel.
std::string labelOf(std::string_view key) {
  constexpr std::pair<std::string_view, const char*> plainer[] = {{"wavelength", "feature size"},
                                                                  {"octaves", "detail"},
                                                                  {"lacunarity", "detail step"},
                                                                  {"aspect", "facing"},
                                                                  {"convexity", "ridges"},
                                                                  {"occlusion", "shelter"},
                                                                  {"constant", "level"},
                                                                  {"side_slope", "bank slope"},
                                                                  {"x", "east"},
                                                                  {"y", "north"},
                                                                  {"place", "stamp"},
                                                                  {"pins", "keep heights"}};
  for (const auto& [own, word] : plainer) {
    if (own == key) return word;
  }
  std::string label(key);
  std::ranges::replace(label, '_', ' ');
  return label;
}

}  // namespace

bool startLine(const SettingInfo& info, std::optional<bool> isSet) {
  const float em = ImGui::GetFontSize();
  const float top = ImGui::GetCursorPosY();
  const float height = ImGui::GetFrameHeight();
  const std::string label = labelOf(info.key);
  ImGui::AlignTextToFramePadding();
  ImGui::TextDisabled("%s", label.c_str());
  tooltip(std::string(info.help) + (asName(label) == asName(info.key) ? "" : " (" + std::string(info.key) + ")"));
  bool isClicked = false;
  if (isSet) {
    ImGui::SameLine(6.4f * em);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, 0});
    ImGui::SetCursorPosY(top + (height - em) / 2);
    isClicked = ImGui::Checkbox("##set", &*isSet);
    ImGui::PopStyleVar();
    tooltip(*isSet ? "Untick to leave it unset" : "Tick to set it");
  }
  ImGui::SetCursorPos({7.7f * em, top});
  ImGui::SetNextItemWidth(-1);
  return isClicked;
}

bool field(const SettingInfo& info, double& value) {
  std::array values{value};
  const bool changed = numbers(info, values);
  value = values[0];
  return changed;
}

bool field(const SettingInfo& info, int& value) {
  const bool changed = ImGui::InputInt("##whole", &value);
  value = static_cast<int>(std::clamp<double>(value, info.quantity.low, info.quantity.high));
  return changed;
}

bool field(const SettingInfo& /*info*/, bool& value) { return ImGui::Checkbox("##flag", &value); }

bool field(const SettingInfo& /*info*/, std::string& value) {
  noteLetters(value);
  return ImGui::InputText("##text", &value);
}

bool field(const SettingInfo& info, std::filesystem::path& value) {
  std::string typed = value.string();
  const bool changed = field(info, typed) && !typed.empty();
  if (changed) value = typed;
  return changed;
}

bool field(const SettingInfo& info, Range& value) {
  std::array values{value.low, value.high};
  const bool changed = numbers(info, values);
  value = {values[0], values[1]};
  return changed;
}

bool field(const SettingInfo& /*info*/, Size& value) {
  std::array sides{value.width, value.height};
  const bool changed = ImGui::InputInt2("##size", sides.data());
  value = {std::clamp(sides[0], 1, maxSide), std::clamp(sides[1], 1, maxSide)};
  return changed;
}

bool field(const SettingInfo& /*info*/, Colour& value) {
  std::array<float, 3> rgb{};
  std::ranges::transform(value.rgb, rgb.begin(), [](float part) { return part / 255; });
  if (!ImGui::ColorEdit3("##colour", rgb.data(), ImGuiColorEditFlags_DisplayHex | ImGuiColorEditFlags_NoOptions))
    return false;
  std::ranges::transform(rgb, value.rgb.begin(),
                         [](float part) { return static_cast<std::uint8_t>(std::lround(255 * part)); });
  return true;
}

bool field(const SettingInfo& info, Extent& value) {
  if (!value.northSouth) return field(info, value.length);
  Range sides{value.length, *value.northSouth};
  const bool changed = field(info, sides);
  value = {sides.low, sides.high};
  return changed;
}

bool field(const SettingInfo& info, GridBounds& value) {
  Box* box = std::get_if<Box>(&value);
  if (box == nullptr) return field(info, std::get<std::string>(value));
  bool changed = false;
  const DecimalCommas commas;
  ImGui::BeginGroup();
  for (double* edge : {&box->low.x, &box->low.y, &box->high.x, &box->high.y}) {
    ImGui::PushID(edge == &box->low.x || edge == &box->low.y ? "low" : "high");
    ImGui::SetNextItemWidth(-1);
    changed =
        ImGui::InputDouble(edge == &box->low.x || edge == &box->high.x ? "##x" : "##y", edge, 0, 0, "%.12g") || changed;
    ImGui::PopID();
  }
  ImGui::EndGroup();
  tooltip("West, south, east and north");
  return changed;
}

bool field(const SettingInfo& info, CurvePoints& value) {
  const CurvePoints before = value;
  const float width = ImGui::CalcItemWidth();
  ImGui::BeginGroup();
  if (const Curve curve{value}; curve.problem().empty()) plotCurve(curve, width);
  for (std::size_t i = value.size(); i-- > 0;) {
    ImGui::PushID(static_cast<int>(i));
    ImGui::SetNextItemWidth(-1);
    numbers(info, value[i]);
    ImGui::PopID();
  }
  if (ImGui::Button("More") && value.size() > 1) {
    // The new point halves the widest gap.
    std::ranges::sort(value);
    std::size_t widest = 1;
    for (std::size_t i = 2; i < value.size(); ++i)
      widest = value[i][0] - value[i - 1][0] > value[widest][0] - value[widest - 1][0] ? i : widest;
    const std::array middle{(value[widest - 1][0] + value[widest][0]) / 2,
                            (value[widest - 1][1] + value[widest][1]) / 2};
    value.insert(value.begin() + static_cast<std::ptrdiff_t>(widest), middle);
  }
  ImGui::SameLine();
  if (ImGui::Button("Fewer") && value.size() > 2) value.erase(value.end() - 2);
  ImGui::EndGroup();
  return value != before;
}

void pointFields(const SettingInfo& info, ShapePoints& points) {
  const float width = ImGui::GetContentRegionAvail().x;
  ImGuiListClipper onScreen;
  onScreen.Begin(static_cast<int>(points.size()), ImGui::GetFrameHeightWithSpacing());
  while (onScreen.Step()) {
    for (int i = onScreen.DisplayStart; i < onScreen.DisplayEnd; ++i) {
      ShapePoint& point = points[i];
      ImGui::PushID(i);
      ImGui::SetNextItemWidth(0.64f * width);
      std::array place{point.at.x, point.at.y};
      numbers({info.key, "", quantities::factor}, place);
      point.at = {place[0], place[1]};
      if (point.height) {
        ImGui::SameLine();
        ImGui::SetNextItemWidth(-1);
        ImGui::PushID("height");
        field(info, *point.height);
        ImGui::PopID();
      }
      ImGui::PopID();
    }
  }
}

}  // namespace heightstack
