#include <algorithm>
#include <utility>

#include "app/stack/tree.hpp"
#include "app/terrain/describe.hpp"
#include "app/ui/new_layers.hpp"
#include "app/ui/properties.hpp"
#include "app/ui/setting_lines.hpp"

namespace heightstack {
namespace {

bool isAboutReading(const std::string& name, const SettingInfo& /*info*/) {
  static const std::vector<std::string_view> keys = keysIn<ReadHints>();
  return name == "resample" || name == "unit" || name == "positive" || std::ranges::contains(keys, name);
}

/// Returns nothing for a setting that is no kind of source.
std::optional<bool> isSourceOf(const std::string& name, const LayerSettings& layer) {
  if (name == "file") return layer.file() != nullptr;
  if (name == "noise") return layer.noise() != nullptr;
  if (name == "constant") return layer.constant() != nullptr;
  if (name == "shape") return layer.shape() != nullptr;
  return std::nullopt;
}

/// Returns whether a setting can make a difference to this layer.
bool applies(const std::string& name, const LayerSettings& layer, const LayerPlan* plan) {
  if (const std::optional<bool> isOwn = isSourceOf(name, layer)) return *isOwn;
  if (name == "scatter") return layer.file() != nullptr || layer.noise() != nullptr || layer.constant() != nullptr;
  if (name == "place.x" || name == "place.y" || name == "place.rotate") return !layer.scatter;
  if (name == "scale" || name == "offset") return layer.shape() == nullptr;
  if (name == "place" || name == "feather")
    return layer.place || layer.feather > 0 || (layer.shape() == nullptr && layer.paint() == nullptr);
  if (name == "align") return !layer.reshapesGround() && !layer.scatter && layer.paint() == nullptr;
  if (name == "blend") return layer.group() == nullptr || layer.group()->isIsolated;
  if (name == "range")
    return layer.range || (plan != nullptr && (plan->range || plan->header().kind == RasterKind::placedImage));
  if (name == "smooth") return layer.blend == Blend::smoothMin || layer.blend == Blend::smoothMax;
  if (name == "stable") return layer.align != Align::none && layer.isMasked();
  return name != "visible" && name != "folded";
}

Shape suggestionsForShape(Shape shape, const Editor& editor, std::size_t index) {
  shape.smooth = !shape.file;
  shape.height = usualRidgeHeight;
  const std::shared_ptr<const FittedShape> fit =
      editor.planOf(index) ? editor.workspace.liveTerrain()->fitOf(index) : nullptr;
  if (shape.isClosed() && fit && !fit->recipe->levels.empty() && !std::isnan(fit->recipe->levels[0]))
    shape.height = roundedToScale(fit->recipe->levels[0], 1);
  return shape;
}

/// Returns the values that unset settings show: those in effect for the layer, where it has any.
LayerSettings suggestionsIn(const Editor& editor, std::size_t index, const LayerPlan* plan) {
  LayerSettings suggested = suggestionsFor(editor.grid(), editor.heights());
  suggested.colour = colourOf(editor.document().stack(), index);
  suggested.resample = Filter::cubic;
  if (const auto* filter = std::get_if<AnyFilter>(&editor.document().stack().layers[index].content))
    suggested.content = suggestionsFor(*filter, editor.grid(), editor.heights());
  if (const Shape* shape = editor.document().stack().layers[index].shape())
    suggested.content = suggestionsForShape(*shape, editor, index);
  suggested.hints.byteOrder = std::endian::little;
  if (plan != nullptr) {
    suggested.range = plan->range.value_or(defaultRange);
    suggested.unit = unitNamed(plan->header().unit.name);
    suggested.positive = plan->header().unit.isDepth ? Positive::down : Positive::up;
  }
  if (plan != nullptr && plan->frame && suggested.place)
    suggested.place->length = roundedToScale(plan->frame->length, plan->frame->length / 1e4);
  return suggested;
}

void showTrouble(Editor& editor, std::size_t index, const LayerPlan& plan) {
  if (plan.problem.empty() && plan.conflict.empty()) return;
  ImGui::PushTextWrapPos();
  colouredText(plan.problem.empty() ? plan.conflict : plan.problem, troubleColour);
  ImGui::PopTextWrapPos();
  const LayerSettings& layer = editor.document().stack().layers[index];
  const bool lacksPaint = std::ranges::any_of(layer.paints(), [](const Paint* paint) { return !paint->image; });
  if (!plan.problem.empty() && !lacksPaint && button(editor.places, "Relink…")) {
    const auto isTroubled = [&](const std::optional<SourceKey>& key) {
      const LoadedSource* source = editor.workspace.liveTerrain()->terrain().sources().find(key);
      return source != nullptr && !source->problem.empty();
    };
    std::optional<std::size_t> mask;
    for (std::size_t i = layer.masks.size(); i-- > 0 && !isTroubled(SourceKey::ofHeights(layer));) {
      if (isTroubled(SourceKey::ofMask(layer, layer.masks[i]))) mask = i;
    }
    editor.dialogs.browseToRelink(index, mask);
  }
  ImGui::Separator();
}

void showIsolation(Editor& editor, LayerSettings& group) {
  const SettingInfo info{
      "own_terrain",
      "Its layers make a terrain of their own, which its blend applies. Otherwise they work on the ground beneath"};
  bool isIsolated = !group.reshapesGround();
  startLine(info);
  const bool isToggled = field(info, isIsolated);
  mark(editor.places, "own terrain");
  if (!isToggled) return;
  group.content = Group{isIsolated};
  group.blend = isIsolated ? Blend::add : Blend::replace;
  group.align = Align::none;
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
  if (layer.group() != nullptr) showIsolation(editor, layer);
  const std::size_t firstMaterial = firstMaterialIn(editor.document().stack().layers);
  const bool coversAll = index == firstMaterial && !layer.isMasked() && layer.opacity == 1;
  if (index == firstMaterial) wrappedText("The lowest material covers all the ground.", ImGuiCol_TextDisabled);
  const std::string name = layer.name;
  if (layer.isMaterial()) {
    SettingLines(editor.places, [](const std::string& key, const SettingInfo&) {
      return key == "name" || key == "color";
    }).show(layer, suggested);
  }
  const auto isShown = [&](const std::string& key, const SettingInfo& info) {
    if (layer.isMaterial()) return !coversAll && (key == "opacity" || key.starts_with("mask"));

    return !isAboutReading(key, info) && applies(key, layer, plan);
  };
  SettingLines(editor.places, isShown,
               [&](std::optional<std::size_t> mask) { editor.dialogs.browseToRelink(index, mask); })
      .withLayers(std::span(editor.document().stack().layers).first(std::min(index, firstMaterial)))
      .show(layer, suggested);
  if (layer.name != name) editor.document().rename(index, std::exchange(layer.name, name));
  if (!layer.isMasked()) layer.stable.reset();
  ImGui::PopID();

  if (plan != nullptr && layer.align != Align::none) {
    const std::vector<Alignment>& shifts = editor.workspace.liveTerrain()->findings().alignments;
    if (index < shifts.size()) wrappedText("Aligned: " + describeAlignment(shifts[index].shift), ImGuiCol_TextDisabled);
  }
  if (layer.file() == nullptr || !ImGui::CollapsingHeader("Reading")) return;
  if (plan != nullptr && plan->heights) wrappedText(describeSource(*plan->heights), ImGuiCol_TextDisabled);
  ImGui::PushID(static_cast<int>(index));
  SettingLines(editor.places, isAboutReading).show(layer, suggested);
  ImGui::PopID();
}

}  // namespace heightstack
