#include "app/ui/view_panel.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "app/ui/new_layers.hpp"
#include "app/ui/widgets.hpp"

namespace heightstack {
namespace {

/// Lays out the tab's rows: a name on the left, and a control that takes the rest.
class ViewTab {
 public:
  ViewTab(Viewport& viewport, WidgetPlaces& places)
      : viewport_(&viewport), style_(&viewport.style()), places_(&places) {}

  void showCamera() {
    if (button(*places_, "Frame all")) viewport_->frameAll();
    tooltip("Show the whole terrain (F)");
    ImGui::SameLine();
    if (button(*places_, viewport_->renderView().camera.isTopView() ? "Perspective" : "Top view"))
      viewport_->toggleTopView();
    tooltip("Straight down with north up and no perspective, or back again (T)");
    ImGui::SameLine();
    if (button(*places_, "Screenshot")) viewport_->takeScreenshot();
    tooltip("Save this picture, without the panels, among your pictures (P)");
    name("Exaggeration");
    slider("exaggeration", style_->exaggeration, {0.1, 100}, "%.2f ×", "Stretches heights in the picture only",
           ImGuiSliderFlags_Logarithmic);
  }

  void showColour() {
    group("Colour");
    name("Shows");
    const bool standsIn = style_->colouring == Colouring::materials && !viewport_->hasMaterials();
    Colouring shown = standsIn ? Colouring::height : style_->colouring;
    choice("colouring", shown, colouringNames,
           "The materials, height, slope, the last layer to change each cell, nothing, what one layer adds and "
           "removes, or the mask "
           "of the selected layer");
    if (!standsIn || shown != Colouring::height) style_->colouring = shown;
    if (shown == Colouring::height) {
      name("Ramp");
      choice("ramp", style_->ramp, rampNames, "Safe suits colour blindness, and diverging is centred on zero");
    }
    if (style_->colouring == Colouring::thickness) showThicknessChoice();
    showDrape();
  }

  void showLight() {
    group("Light");
    name("Sun from");
    slider("sun azimuth", style_->sun.azimuth, {0, 360}, "%.0f°", "Degrees clockwise from north");
    name("Sun height");
    slider("sun elevation", style_->sun.elevation, {0, 90}, "%.0f°", "Degrees above the horizon");
    check("Shadows", style_->shadows, "Cast shadows and ambient occlusion");
  }

  void showMarkings() {
    group("Markings");
    const HeightRange heights = viewport_->heights().empty() ? HeightRange{0, 1} : viewport_->heights();
    const double relief = std::max(heights.high - heights.low, 1e-3f);
    const double usualLevel =
        heights.low < 0 && heights.high > 0 ? 0 : roundedToScale(heights.low + relief / 8, relief);
    if (double* level = optional("Water", style_->water, usualLevel, "Flood the terrain to a level")) {
      drag("water level", *level, relief / 1000, {-maxMetres, maxMetres});
    }
    if (optional("Rivers", style_->rivers, automaticCatchment, "Rivers, and lakes where the ground lies in a pit"))
      showCatchment();
    if (optional("Contours", style_->contours, automaticInterval, "Lines of equal height; every fifth is bolder")) {
      double interval = contourIntervalOf(*style_, heights);
      if (drag("contour interval", interval, relief / 5000, {relief / 1e4, maxMetres})) style_->contours = interval;
    }
    check("Wireframe", style_->wireframe, "The triangles that are drawn, which follow the error on screen");
    check("Legend and scale", style_->annotations, "With the north arrow and the section's plot");
  }

  void showSection() {
    group("Section");
    if (button(*places_, "Draw a section")) viewport_->startSection();
    tooltip("Then drag a line across the terrain, to cut it open and plot its layers (X)");
    if (!style_->section) return;
    ImGui::SameLine();
    if (button(*places_, "Remove section")) style_->section.reset();
    if (!style_->section) return;
    sectionEnd("A", style_->section->from);
    sectionEnd("B", style_->section->to);
  }

  void showCost() const {
    ImGui::Separator();
    const Screen& screen = viewport_->screen();
    wrappedText(fmt::format("{} thousand triangles in {:.1f} ms", screen.trianglesDrawn() / 1000,
                            1000 * screen.secondsOfLastFrame()),
                ImGuiCol_TextDisabled);
    tooltip("The last picture, drawn by " + gl::rendererName());
  }

 private:
  static void group(const char* title) {
    ImGui::Separator();
    wrappedText(title, ImGuiCol_TextDisabled);
  }

  static void besideName() {
    ImGui::SameLine(6.6f * ImGui::GetFontSize());
    ImGui::SetNextItemWidth(-1);
  }

  static void name(const char* words) {
    ImGui::AlignTextToFramePadding();
    text(words);
    besideName();
  }

  void finish(const char* id, const char* help) const {
    mark(*places_, id);
    if (!ImGui::IsItemActive()) tooltip(help);
  }

  static std::string hidden(const char* id) { return std::string("##") + id; }

  void slider(const char* id, double& value, Range range, const char* format, const char* help,
              ImGuiSliderFlags flags = 0) const {
    heightstack::slider(hidden(id).c_str(), value, range.low, range.high, format, flags);
    finish(id, help);
  }

  bool drag(const char* id, double& metres, double step, Range range) const {
    const DecimalCommas commas;
    const bool changed = ImGui::DragScalar(hidden(id).c_str(), ImGuiDataType_Double, &metres, static_cast<float>(step),
                                           &range.low, &range.high, "%.5g m", ImGuiSliderFlags_AlwaysClamp);
    finish(id, "Drag, or double-click to type");
    return changed;
  }

  bool check(const char* label, bool& value, const char* help) const {
    const bool changed = ImGui::Checkbox(label, &value);
    finish(label, help);
    return changed;
  }

  /// Shows a checkbox that turns a setting on. Returns the value if it is on, for a control beside the box.
  double* optional(const char* label, std::optional<double>& setting, double first, const char* help) const {
    if (bool on = setting.has_value(); check(label, on, help)) setting = on ? std::optional(first) : std::nullopt;
    if (!setting) return nullptr;
    besideName();
    return &*setting;
  }

  template <class Value, std::size_t Count>
  void choice(const char* id, Value& value, const Named<Value> (&names)[Count], const char* help) const {
    if (!ImGui::BeginCombo(hidden(id).c_str(),
                           std::string(std::ranges::find(names, value, &Named<Value>::value)->name).c_str())) {
      finish(id, help);
      return;
    }
    for (const Named<Value>& named : names) {
      if (ImGui::Selectable(std::string(named.name).c_str(), named.value == value)) value = named.value;
      mark(*places_, fmt::format("{} {}", id, named.name));
    }
    ImGui::EndCombo();
  }

  void showCatchment() const {
    constexpr double squareKilometre = 1e6;
    const double usual = std::max(leastCatchmentOf({}, viewport_->grid()), 1e-6) / squareKilometre;
    const double before = leastCatchmentOf(*style_, viewport_->grid()) / squareKilometre;
    double catchment = before;
    slider("river catchment", catchment, {usual / 30, usual * 30}, "%.3g km²",
           "A river starts where this much ground drains",
           ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_NoRoundToFormat);
    if (catchment != before) style_->rivers = catchment * squareKilometre;
  }

  void showThicknessChoice() const {
    const std::vector<LayerKey>& keys = viewport_->keys();
    if (keys.empty()) return;
    const std::size_t shown = layerNamed(keys, style_->mappedLayer);
    name("Of layer");
    if (textButton(keys[shown].name)) ImGui::OpenPopup("layers");
    finish("thickness of", "The legend gives the volumes that it adds and removes");
    if (!ImGui::BeginPopup("layers")) return;
    for (std::size_t i = keys.size(); i-- > 0;) {
      ImGui::PushID(static_cast<int>(i));
      if (textItem(keys[i].name)) style_->mappedLayer = keys[i].name;
      mark(*places_, fmt::format("thickness of {}", i));
      ImGui::PopID();
    }
    ImGui::EndPopup();
  }

  void showDrape() const {
    DrapeLoader& drape = viewport_->drape();
    const bool isDraped = drape.drape() != nullptr;
    name("Drape");
    ImGui::PushID("drape");
    const bool pressed = textButton(isDraped ? "Remove " + drape.path().filename().string() : "Choose a picture…");
    ImGui::PopID();
    finish("drape", "A picture or an orthophoto to lay over the terrain");
    if (pressed && isDraped) drape.ask({});
    if (pressed && !isDraped) {
      viewport_->drapeBrowser().open({"Drape a picture", ".", std::nullopt,
                                      [&drape](const std::filesystem::path& path) { drape.ask(path); }, "drapes"});
    }
    viewport_->drapeBrowser().show(*places_);
  }

  void sectionEnd(const char* letter, Point& end) const {
    std::array metres{end.x, end.y};
    const Range range{-maxMetres, maxMetres};
    name(letter);
    const auto step = static_cast<float>(viewport_->renderView().camera.distance() / 2000);
    const DecimalCommas commas;
    if (ImGui::DragScalarN(hidden(letter).c_str(), ImGuiDataType_Double, metres.data(), 2, step, &range.low,
                           &range.high, "%.1f", ImGuiSliderFlags_AlwaysClamp)) {
      end = {metres[0], metres[1]};
    }
    finish(letter, "Metres east and north of the south-west sample");
  }

  Viewport* viewport_;
  RenderStyle* style_;
  WidgetPlaces* places_;
};

}  // namespace

void showViewTab(Viewport& viewport, WidgetPlaces& places) {
  ViewTab tab(viewport, places);
  tab.showCamera();
  tab.showColour();
  tab.showLight();
  tab.showMarkings();
  tab.showSection();
  tab.showCost();
}

std::span<const ViewShortcut> viewShortcuts() {
  static constexpr ViewShortcut shortcuts[] = {{"Drag; with a brush, Alt-drag", "Orbit"},
                                               {"Right-drag, Shift-drag", "Pan"},
                                               {"Scroll", "Zoom to the cursor"},
                                               {"Ctrl-drag", "Look around"},
                                               {"W A S D, E Q", "Fly, up and down; faster with Shift"},
                                               {"F", "Frame all"},
                                               {"T", "Top view, and back"},
                                               {"X", "Draw a section, or remove it"},
                                               {"P", "Save a screenshot"}};
  return shortcuts;
}

}  // namespace heightstack
