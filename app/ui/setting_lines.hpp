// A line in a panel for each setting of a table, straight from its declaration.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "app/io/vector_files.hpp"
#include "app/ui/setting_fields.hpp"
#include "app/ui/widgets.hpp"

namespace heightstack {

class SettingLines {
 public:
  /// Widgets are marked by their keys, such as "opacity", "mask.height" and, for a second table, "mask2.height".
  /// `chooseFile` is given the table of the mask that wants one, if it is not the layer itself.
  SettingLines(WidgetPlaces& places, std::function<bool(const std::string& name, const SettingInfo&)> applies,
               std::function<void(std::optional<std::size_t> mask)> chooseFile = {})
      : places_(places), applies_(std::move(applies)), chooseFile_(std::move(chooseFile)) {}

  /// Sets the layers that a setting named "layer" can choose from.
  SettingLines& withLayers(std::span<const LayerSettings> layers) {
    layers_ = layers;
    return *this;
  }

  /// An unset setting shows the value that `suggested` has, and takes it on when it is touched.
  template <HasSettings Owner>
  void show(Owner& owner, const Owner& suggested, const std::string& prefix = "") {
    forEachSetting(
        [&](const SettingInfo& info, auto& value, const auto& suggestion) {
          const std::string name = prefix + std::string(info.key);
          if (!applies_(name, info) || !matters(info, owner)) return;
          ImGui::PushID(name.c_str());
          this->line(info, name, value, suggestion);
          ImGui::PopID();
        },
        owner, suggested);
  }

 private:
  using Info = const SettingInfo&;
  using Name = const std::string&;

  /// Some intervals reach far beyond the ground's own values, and so need a smaller share.
  static double usualFalloff(const MaskSettings& mask) {
    if (mask.flow) return 0.0004;
    return mask.convexity || mask.wear || mask.deposit ? 0.005 : 0.1;
  }

  static bool matters(Info /*info*/, const auto& /*owner*/) { return true; }
  static bool matters(Info info, const MaskSettings& mask) {
    if (info.key == "channel") return mask.file.has_value();
    if (info.key == "variable") return mask.file && hasExtensionAmong(mask.file->path, ".gpkg .kml .zip .nc");
    if (info.key == "points" || info.key == "smooth") return !mask.points.empty();
    if (info.key == "feather") return !mask.points.empty() || (mask.file && mayHoldVectors(mask.file->path));
    if (info.key == "paint") return mask.paint.has_value();
    if (info.key == "radius") return mask.convexity || mask.occlusion;
    if (info.key == "sea_level") return mask.flow.has_value();
    if (info.key == "falloff") return mask.hasInterval();
    return info.key != "invert" || mask.isSet();
  }
  static bool matters(Info info, const Shape& shape) {
    if (info.key == "file" || info.key == "pins")
      return shape.file.has_value() && (info.key == "file" || !shape.isClosed());
    return info.key == "points" ? !shape.points.empty() : shape.takes(info.key);
  }
  static bool matters(Info info, const Placement& place) { return info.key != "seed" || place.roughness > 0; }

  template <class Value>
  void line(Info info, Name name, Value& value, const Value& /*suggestion*/) {
    startLine(info);
    field(info, value);
    mark(places_, name);
  }

  /// The panel always offers a table to fill in, and removes those that are left empty.
  void line(Info info, Name name, Masks& masks, const Masks& suggestion) {
    const bool hadNone = masks.empty();
    if (hadNone) masks.emplace_back();
    for (std::size_t index = 0; index < masks.size(); ++index) {
      mask_ = index;
      ImGui::Separator();
      ImGui::TextUnformatted(index == 0 ? "mask" : "or where");
      tooltip(std::string(info.help));
      const MaskSettings before = masks[index];
      show(masks[index], suggestion.front(), name + (index == 0 ? "" : std::to_string(index + 1)) + ".");
      // A new interval gets a falloff, since a hard edge would be a cliff.
      if (!before.hasInterval() && masks[index].hasInterval() && before.falloff == 0)
        masks[index].falloff = usualFalloff(masks[index]);
      if (before.isSet() && !masks[index].isSet()) masks.erase(masks.begin() + static_cast<std::ptrdiff_t>(index));
    }
    mask_.reset();
    if (hadNone && !masks.front().isSet()) masks.clear();
    if (!masks.empty() && masks.back().isSet() && button(places_, "Or where…")) masks.emplace_back();
    ImGui::Separator();
  }

  void line(Info /*info*/, Name name, std::optional<AnyFilter>& filter, const std::optional<AnyFilter>& suggestion) {
    if (!filter || !suggestion) return;
    startLine({"filter", "A function of the ground beneath"});
    ImGui::AlignTextToFramePadding();
    text(std::string(nameOf(*filter)));
    std::visit([&]<class Type>(Type& settings) { this->show(settings, std::get<Type>(*suggestion), name + "."); },
               *filter);
    ImGui::Separator();
  }

  void line(Info info, Name /*name*/, ShapePoints& points, const ShapePoints& /*suggestion*/) {
    startLine(info);
    if (button(places_, mask_ ? "Remove outline" : "Reverse"))
      mask_ ? points.clear() : void(std::ranges::reverse(points));
    pointFields(info, points);
  }

  void line(Info info, Name name, std::optional<Paint>& paint, const std::optional<Paint>& /*suggestion*/) {
    if (!paint) return;
    const bool isToggled = startOptional(info, name, true);
    ImGui::AlignTextToFramePadding();
    ImGui::TextDisabled(mask_ ? "by the mask brush" : "by the brush");
    if (isToggled) paint.reset();
  }

  /// Shows a layer's name, which is chosen from a list.
  void line(Info info, Name name, std::optional<std::string>& value, const std::optional<std::string>& /*unused*/) {
    const bool isToggled = startOptional(info, name, value.has_value());
    if (textButton(value.value_or("Choose…")) || (isToggled && !value)) ImGui::OpenPopup("layers");
    mark(places_, name);
    if (isToggled) value.reset();
    if (!ImGui::BeginPopup("layers")) return;
    if (layers_.empty()) ImGui::TextDisabled("No layer lies beneath");
    for (std::size_t i = layers_.size(); i-- > 0;) {
      ImGui::PushID(static_cast<int>(i));
      if (textItem(layers_[i].name)) value = layers_[i].name;
      mark(places_, "choose layer " + std::to_string(i));
      ImGui::PopID();
    }
    ImGui::EndPopup();
  }

  /// A layer's source cannot be unset.
  static bool isSource(Name name) {
    return std::ranges::contains(std::array{"file", "noise", "constant", "shape", "shape.file", "paint"}, name);
  }

  /// Starts the line of an optional setting, and returns whether its checkbox was clicked.
  bool startOptional(Info info, Name name, bool isSet) {
    const bool isToggled = startLine(info, isSource(name) ? std::nullopt : std::optional(isSet));
    mark(places_, "set " + name);
    return isToggled;
  }

  template <class Value>
  void toggle(Info info, Name name, std::optional<Value>& value, const Value& suggestion) {
    if (startOptional(info, name, value.has_value())) value = value ? std::nullopt : std::optional(suggestion);
  }

  void line(Info info, Name name, std::optional<RasterSource>& value, const std::optional<RasterSource>& /*unused*/) {
    const bool isToggled = startOptional(info, name, value.has_value());
    if (isToggled && value) return value.reset();
    if (textButton(value ? value->path.filename().string() : "Choose…") || isToggled) chooseFile_(mask_);
    mark(places_, name);
    if (value) tooltip(value->path.string() + "\nClick to choose another");
  }

  /// A table has lines only while it is set.
  template <HasSettings Table>
  void line(Info info, Name name, std::optional<Table>& value, const std::optional<Table>& suggestion) {
    if (!isSource(name)) {
      if (!mask_) ImGui::Separator();
      toggle(info, name, value, suggestion.value_or(Table{}));
      ImGui::Dummy({0, ImGui::GetFrameHeight()});
    }
    if (value) show(*value, suggestion.value_or(Table{}), name + ".");
    if (isSource(name) && value) ImGui::Separator();
  }

  template <class Value>
  static Value firstValueOf() {
    if constexpr (std::is_same_v<Value, std::endian>) {
      return std::endian::little;
    } else {
      return {};
    }
  }

  template <class Value>
  void line(Info info, Name name, std::optional<Value>& value, const std::optional<Value>& suggestion) {
    const Value usual = suggestion.value_or(firstValueOf<Value>());
    toggle(info, name, value, usual);
    Value shown = value.value_or(usual);
    ImGui::PushStyleColor(ImGuiCol_Text, ImGui::GetColorU32(value ? ImGuiCol_Text : ImGuiCol_TextDisabled));
    if constexpr (HasNames<Value>) {
      if (field(info, shown, &places_)) value = shown;
    } else if (field(info, shown)) {
      value = shown;
    }
    ImGui::PopStyleColor();
    mark(places_, name);
  }

  WidgetPlaces& places_;
  std::function<bool(Name, Info)> applies_;
  std::function<void(std::optional<std::size_t>)> chooseFile_;
  std::span<const LayerSettings> layers_;
  std::optional<std::size_t> mask_;  ///< The table whose lines are being shown.
};

}  // namespace heightstack
