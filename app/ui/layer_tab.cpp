#include <algorithm>

#include "app/terrain/describe.hpp"
#include "app/ui/new_layers.hpp"
#include "app/ui/properties.hpp"
#include "app/ui/setting_lines.hpp"

namespace heightstack {
namespace {

bool isAboutReading(const std::string& name) {
  static const std::vector<std::string_view> keys = keysIn<ReadHints>();
  return name == "resample" || name == "unit" || name == "positive" || std::ranges::count(keys, name) > 0;
}

/// Whether a setting can make a difference to this layer.
bool applies(const std::string& name, const LayerSettings& layer, const LayerPlan* plan) {
  const MaskSettings& mask = layer.mask;
  if (name == "file") return layer.file.has_value();
  if (name == "noise") return layer.noise.has_value();
  if (name == "constant") return layer.constant.has_value();
  if (name == "range")
    return layer.range || (plan != nullptr && (plan->range || plan->header().kind == RasterKind::placedImage));
  if (name == "smooth") return layer.blend == Blend::smoothMin || layer.blend == Blend::smoothMax;
  if (name == "stable") return layer.align != Align::none && mask.isSet();
  if (name == "mask.channel") return mask.file.has_value();
  if (name == "mask.falloff") return mask.height || mask.slope;
  if (name == "mask.invert") return mask.isSet();
  return name != "visible";
}

/// What is unset shows what the layer has in effect, where it has something.
LayerSettings suggestionsIn(const Editor& editor, std::size_t index, const LayerPlan* plan) {
  LayerSettings suggested = suggestionsFor(editor.grid(), editor.heights());
  suggested.colour = colourOf(editor.document().stack(), index);
  suggested.resample = Filter::cubic;
  suggested.hints.byteOrder = std::endian::little;
  if (plan != nullptr) {
    suggested.range = plan->range.value_or(defaultRange);
    suggested.unit = unitNamed(plan->header().unit.name);
    suggested.positive = plan->header().unit.isDepth ? Positive::down : Positive::up;
  }
  if (plan != nullptr && plan->frame && suggested.place)
    suggested.place->length = tidied(plan->frame->length, plan->frame->length / 1e4);
  return suggested;
}

void showTrouble(Editor& editor, std::size_t index, const LayerPlan& plan) {
  if (plan.problem.empty() && plan.clash.empty()) return;
  ImGui::PushTextWrapPos();
  colouredText(plan.problem.empty() ? plan.clash : plan.problem, troubleColour);
  ImGui::PopTextWrapPos();
  if (!plan.problem.empty() && button(editor.places, "Relink…")) {
    const LayerSettings& layer = editor.document().stack().layers[index];
    const LoadedSource* heights = editor.workspace.liveTerrain()->terrain().sources().find(SourceKey::ofHeights(layer));
    editor.dialogs.browseToRelink(index, heights == nullptr || heights->problem.empty());
  }
  ImGui::Separator();
}

}  // namespace

void showLayerTab(Editor& editor) {
  const std::optional<std::size_t> selected = editor.document().selected();
  if (!selected) return wrappedText("Select a layer to see its settings.", ImGuiCol_TextDisabled);
  const std::size_t index = *selected;
  LayerSettings& layer = editor.document().stack().layers[index];
  const LayerPlan* plan = editor.planOf(index);
  if (plan != nullptr) showTrouble(editor, index, *plan);

  // Each layer has its own widgets, so that text being typed for one never lands in the next.
  ImGui::PushID(static_cast<int>(index));
  const LayerSettings suggested = suggestionsIn(editor, index, plan);
  const bool hadInterval = layer.mask.height || layer.mask.slope;
  SettingLines(
      editor.places, [&](const std::string& name) { return !isAboutReading(name) && applies(name, layer, plan); },
      [&](const std::string& name) { editor.dialogs.browseToRelink(index, name != "file"); })
      .show(layer, suggested);
  // A hard edge would be a cliff.
  if (!hadInterval && (layer.mask.height || layer.mask.slope) && layer.mask.falloff == 0) layer.mask.falloff = 0.1;
  if (!layer.mask.isSet()) layer.stable.reset();
  ImGui::PopID();

  if (plan != nullptr && layer.align != Align::none) {
    const std::vector<Alignment>& shifts = editor.workspace.liveTerrain()->findings().alignments;
    if (index < shifts.size()) wrappedText("Aligned: " + describeAlignment(shifts[index].shift), ImGuiCol_TextDisabled);
  }
  if (!layer.file || !ImGui::CollapsingHeader("Reading")) return;
  if (plan != nullptr && plan->heights) wrappedText(describeSource(*plan->heights), ImGuiCol_TextDisabled);
  ImGui::PushID(static_cast<int>(index));
  SettingLines(editor.places, isAboutReading).show(layer, suggested);
  ImGui::PopID();
}

}  // namespace heightstack
