// A line in a panel for each setting of a table, straight from its declaration.
#pragma once

#include <functional>
#include <string>

#include "app/ui/setting_fields.hpp"
#include "app/ui/widgets.hpp"

namespace heightstack {

class SettingLines {
 public:
  /// Widgets are marked by their keys, such as "opacity" and "mask.height". `chooseFile` is given such a name.
  SettingLines(WidgetPlaces& places, std::function<bool(const std::string& name)> applies,
               std::function<void(const std::string& name)> chooseFile = {})
      : places_(places), applies_(std::move(applies)), chooseFile_(std::move(chooseFile)) {}

  /// What is unset shows the value that `suggested` has, and takes it on when it is touched.
  template <HasSettings Owner>
  void show(Owner& owner, const Owner& suggested, const std::string& prefix = "") {
    forEachSetting(
        [&](const SettingInfo& info, auto& value, const auto& suggestion) {
          const std::string name = prefix + std::string(info.key);
          if (!applies_(name)) return;
          ImGui::PushID(name.c_str());
          this->line(info, name, value, suggestion);
          ImGui::PopID();
        },
        owner, suggested);
  }

 private:
  using Info = const SettingInfo&;
  using Name = const std::string&;

  template <class Value>
  void line(Info info, Name name, Value& value, const Value& suggestion) {
    if constexpr (HasSettings<Value>) {
      ImGui::Separator();
      ImGui::TextUnformatted(name.c_str());
      tooltip(std::string(info.help));
      show(value, suggestion, name + ".");
      ImGui::Separator();
    } else {
      startLine(info);
      field(info, value);
      mark(places_, name);
    }
  }

  /// A source cannot be taken away.
  static bool isSource(Name name) { return name == "file" || name == "noise" || name == "constant"; }

  /// Whether the box that sets it was clicked.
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
    if (textButton(value ? value->path.filename().string() : "Choose…") || isToggled) chooseFile_(name);
    mark(places_, name);
    if (value) tooltip(value->path.string() + "\nClick to choose another");
  }

  /// A table has lines only while it is set.
  template <HasSettings Table>
  void line(Info info, Name name, std::optional<Table>& value, const std::optional<Table>& suggestion) {
    if (!isSource(name)) {
      ImGui::Separator();
      toggle(info, name, value, suggestion.value_or(Table{}));
      ImGui::Dummy({0, ImGui::GetFrameHeight()});
    }
    if (value) show(*value, suggestion.value_or(Table{}), name + ".");
    if (isSource(name)) ImGui::Separator();
  }

  template <class Value>
  void line(Info info, Name name, std::optional<Value>& value, const std::optional<Value>& suggestion) {
    toggle(info, name, value, suggestion.value_or(Value{}));
    Value shown = value.value_or(suggestion.value_or(Value{}));
    ImGui::PushStyleColor(ImGuiCol_Text, ImGui::GetColorU32(value ? ImGuiCol_Text : ImGuiCol_TextDisabled));
    if (field(info, shown)) value = shown;
    ImGui::PopStyleColor();
    mark(places_, name);
  }

  WidgetPlaces& places_;
  std::function<bool(Name)> applies_;
  std::function<void(Name)> chooseFile_;
};

}  // namespace heightstack
