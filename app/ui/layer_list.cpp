#include "app/ui/layer_list.hpp"

#include <fmt/format.h>
#include <imgui.h>
#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/stack/names.hpp"
#include "app/stack/settings.hpp"
#include "app/stack/tree.hpp"
#include "app/terrain/describe.hpp"
#include "app/ui/actions.hpp"
#include "app/ui/widgets.hpp"

namespace heightstack {
namespace {

constexpr const char* layerPayload = "layer";

float rowHeight() { return std::round(2.6f * ImGui::GetFontSize()); }

/// Gives the keyboard to the text field that is drawn next.
void focusField([[maybe_unused]] const char* label) {
#if IMGUI_VERSION_NUM >= 19000
  // In Dear ImGui 1.90, SetKeyboardFocusHere leaves a field in this list inactive.
  ImGui::ActivateItemByID(ImGui::GetID(label));
  ImGui::GetCurrentContext()->NavNextActivateFlags = ImGuiActivateFlags_PreferInput;
#else
  ImGui::SetKeyboardFocusHere();
#endif
}

void showProgress(Editor& editor) {
  const std::optional<float> progress = editor.workspace.progress();
  if (!progress) return;
  ImGui::ProgressBar(*progress, {-3.6f * ImGui::GetFontSize(), 0});
  mark(editor.places, "progress");
  ImGui::SameLine();
  if (button(editor.places, "Stop")) editor.workspace.stopWork();
}

/// Adds a small button to a row, for the caller to draw on. Sets `ink` to its colour.
bool rowSwitch(Editor& editor, const std::string& name, ImVec2 middle, bool isOn, const char* help, ImU32& ink) {
  const float half = 0.7f * ImGui::GetFontSize();
  ImGui::SetCursorScreenPos({middle.x - half, middle.y - half});
  const bool pressed = ImGui::InvisibleButton(name.c_str(), {2 * half, 2 * half});
  mark(editor.places, name);
  tooltip(help);
  ink = ImGui::GetColorU32(isOn || ImGui::IsItemHovered() ? ImGuiCol_Text : ImGuiCol_TextDisabled, isOn ? 1 : 0.6f);
  return pressed;
}

void drawEye(ImVec2 middle, bool isOpen, ImU32 ink) {
  const float em = ImGui::GetFontSize();
  const auto at = [&](float x, float y) { return ImVec2(middle.x + x * em, middle.y + y * em); };
  ImDrawList& lines = *ImGui::GetWindowDrawList();
  lines.AddBezierQuadratic(at(-0.5f, 0), at(0, 0.6f), at(0.5f, 0), ink, 0.08f * em);
  if (!isOpen) return;
  lines.AddBezierQuadratic(at(-0.5f, 0), at(0, -0.6f), at(0.5f, 0), ink, 0.08f * em);
  lines.AddCircleFilled(middle, 0.16f * em, ink);
}

void showSwitches(Editor& editor, std::size_t layer, ImVec2 low, ImVec2 high) {
  Document& document = editor.document();
  const float em = ImGui::GetFontSize();
  const ImVec2 eye{low.x + 0.9f * em, (low.y + high.y) / 2};
  bool& visible = document.stack().layers[layer].visible;
  ImU32 ink = 0;
  if (rowSwitch(editor, fmt::format("visible {}", layer), eye, visible, "Hide or show (H)", ink)) visible = !visible;
  drawEye(eye, visible, ink);

  const ImVec2 solo{high.x - 0.8f * em, eye.y};
  const bool isSolo = document.solo() == layer;
  if (rowSwitch(editor, fmt::format("solo {}", layer), solo, isSolo, "Show only this layer (Shift+H)", ink))
    document.toggleSolo(layer);
  ImGui::GetWindowDrawList()->AddCircle(solo, 0.34f * em, ink, 0, 0.08f * em);
  if (isSolo) ImGui::GetWindowDrawList()->AddCircleFilled(solo, 0.22f * em, ImGui::GetColorU32(ImGuiCol_CheckMark));
}

/// In the place of a thumbnail, a group has an arrow that folds it.
void showFoldSwitch(Editor& editor, std::size_t layer, ImVec2 middle) {
  bool& folded = editor.document().stack().layers[layer].folded;
  ImU32 ink = 0;
  if (rowSwitch(editor, fmt::format("fold {}", layer), middle, true, "Fold or unfold (G)", ink)) folded = !folded;
  const float size = 0.4f * ImGui::GetFontSize();
  const auto at = [&](float along, float across) {
    return folded ? ImVec2(middle.x + along * size, middle.y - across * size)
                  : ImVec2(middle.x + across * size, middle.y + along * size);
  };
  ImGui::GetWindowDrawList()->AddTriangleFilled(at(-0.6f, -1), at(-0.6f, 1), at(0.9f, 0), ink);
}

/// Layers with no thumbnail have a sign in its place: a bell for a filter, a winding line or a square for a shape, and
/// a scribble for paint.
void drawSign(const LayerSettings& layer, ImVec2 middle) {
  if (!layer.needsGround() && layer.paint() == nullptr) return;
  const float size = 0.75f * ImGui::GetFontSize();
  ImDrawList& lines = *ImGui::GetWindowDrawList();
  const ImU32 ink = ImGui::GetColorU32(ImGuiCol_Text);
  if (layer.shape() != nullptr && layer.shape()->isClosed())
    return lines.AddRect({middle.x - 0.7f * size, middle.y - 0.6f * size},
                         {middle.x + 0.7f * size, middle.y + 0.6f * size}, ink, 0, 0, 0.12f * size);
  for (int step = -24; step <= 24; ++step) {
    const float t = static_cast<float>(step) / 24;
    ImVec2 point{t, 0.5f - std::exp(-6 * t * t)};
    if (layer.shape() != nullptr) point = {0.6f * std::sin(4 * t), 0.9f * t};
    if (layer.paint() != nullptr) point = {0.7f * t + 0.3f * std::sin(11 * t), -0.6f * std::cos(11 * t)};
    lines.PathLineTo({middle.x + point.x * size, middle.y + point.y * size});
  }
  lines.PathStroke(ink, 0, 0.12f * size);
}

/// A right click on one of several selected layers keeps them all selected, so that the menu acts on them.
void takeSelection(Document& document, std::size_t layer) {
  const bool isSelected = std::ranges::contains(document.selection(), layer);
  if (ImGui::IsItemClicked(ImGuiMouseButton_Right) && !isSelected) document.select(layer);
  if (!ImGui::IsItemActivated()) return;
  if (ImGui::GetIO().KeyCtrl) return document.toggleSelected(layer);
  ImGui::GetIO().KeyShift ? document.selectUpTo(layer) : document.select(layer);
}

std::string kindOrBlendOf(const LayerSettings& layer, const LayerRole& role) {
  if (layer.paint() != nullptr && layer.blend == Blend::add) return "paint";
  if (!layer.needsGround() || layer.blend != Blend::replace) return describeBlend(layer, role);
  return layer.shape() != nullptr ? std::string(nameOf(layer.shape()->type)) : "filter";
}

/// Returns the keys of a material's mask.
std::string rulesOf(const LayerSettings& material) {
  std::vector<std::string_view> keys;
  for (const MaskSettings& mask : material.masks) {
    forEachSetting(
        [&]<class Value>(const SettingInfo& info, const Value& value) {
          constexpr std::string_view details[] = {"channel", "radius", "sea_level"};
          if constexpr (requires { value.has_value(); }) {
            if (value && !std::ranges::contains(details, info.key) && !std::ranges::contains(keys, info.key))
              keys.push_back(info.key);
          }
        },
        mask);
    if (!mask.points.empty() && !std::ranges::contains(keys, "outline")) keys.emplace_back("outline");
  }
  return keys.empty() ? "everywhere" : fmt::format("by {}", fmt::join(keys, ", "));
}

std::string summaryOf(const Terrain& terrain, std::size_t index) {
  const LayerSettings& layer = terrain.stack().layers[index];
  if (layer.isMaterial()) return rulesOf(layer);
  const char* stamp = layer.scatter ? ", scattered" : ", placed";
  return fmt::format("{}{}{}{}", kindOrBlendOf(layer, terrain.plan().layers[index].role),
                     layer.opacity < 1 ? fmt::format(" {:.0f}%", 100 * layer.opacity) : "",
                     layer.isStamp() ? stamp : "", layer.isMasked() ? ", masked" : "");
}

void scrollTo(float rowTop) {
  const float top =
      std::clamp(ImGui::GetScrollY(), std::min(rowTop + rowHeight() - ImGui::GetWindowHeight(), rowTop), rowTop);
  ImGui::SetScrollY(top);
}

/// Scrolls the list while a layer is dragged near either end of it.
void scrollWithDrag() {
  if (ImGui::GetDragDropPayload() == nullptr) return;
  const float y = ImGui::GetMousePos().y - ImGui::GetWindowPos().y;
  const float past =
      y - std::clamp(y, rowHeight() / 2, std::max(ImGui::GetWindowHeight(), rowHeight()) - rowHeight() / 2);
  if (past != 0) ImGui::SetScrollY(ImGui::GetScrollY() + 20 * past * ImGui::GetIO().DeltaTime);
}

}  // namespace

void LayerList::takeDrop(std::size_t layer) {
  const ImVec2 low = ImGui::GetItemRectMin();
  const ImVec2 high = ImGui::GetItemRectMax();
  if (!ImGui::BeginDragDropTarget()) return;
  if (const ImGuiPayload* payload = ImGui::AcceptDragDropPayload(layerPayload, ImGuiDragDropFlags_AcceptPeekOnly)) {
    const std::size_t from = *static_cast<const std::size_t*>(payload->Data);
    const float y = layer > from ? low.y : high.y;
    ImGui::GetWindowDrawList()->AddLine({low.x, y}, {high.x, y}, ImGui::GetColorU32(ImGuiCol_DragDropTarget), 3);
    if (payload->IsDelivery()) move_ = {from, layer};
  }
  ImGui::EndDragDropTarget();
}

void LayerList::showName(Editor& editor, std::size_t layer) {
  const std::string& name = editor.document().stack().layers[layer].name;
  if (editor.document().selected() == layer && std::exchange(editor.startsRenaming, false)) {
    renaming_ = layer;
    newName_ = name;
    focusField("##name");
  }
  if (renaming_ != layer) {
    const bool isUsed = layer < isShown_.size() && isShown_[layer];
    return colouredText(name.substr(0, name.find('\n')),
                        ImGui::GetColorU32(isUsed ? ImGuiCol_Text : ImGuiCol_TextDisabled));
  }
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, 0});
  ImGui::SetNextItemWidth(-1.7f * ImGui::GetFontSize());
  noteLetters(newName_);
  ImGui::InputText("##name", &newName_, ImGuiInputTextFlags_AutoSelectAll);
  ImGui::PopStyleVar();
  if (!ImGui::IsItemDeactivated()) return;
  if (!newName_.empty()) editor.document().rename(layer, newName_);
  renaming_.reset();
}

void LayerList::showRow(Editor& editor, std::size_t layer) {
  Document& document = editor.document();
  const float em = ImGui::GetFontSize();
  const ImVec2 low = ImGui::GetCursorScreenPos();
  const ImVec2 high{low.x + ImGui::GetContentRegionAvail().x, low.y + rowHeight()};
  const LayerSettings& settings = document.stack().layers[layer];
  ImGui::Selectable("##row", std::ranges::contains(document.selection(), layer), ImGuiSelectableFlags_AllowItemOverlap,
                    {0, rowHeight()});
  mark(editor.places, fmt::format("layer {}", layer));
  takeSelection(document, layer);
  if (ImGui::IsItemClicked(ImGuiMouseButton_Right)) wantsMenu_ = true;
  if (ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) wantsRenaming_ = true;
  if (ImGui::BeginDragDropSource()) {
    ImGui::SetDragDropPayload(layerPayload, &layer, sizeof(layer));
    text(document.stack().layers[layer].name);
    ImGui::EndDragDropSource();
  }
  takeDrop(layer);
  showSwitches(editor, layer, low, high);

  const LayerPlan* plan = editor.planOf(layer);
  const LiveTerrain* liveTerrain = editor.workspace.liveTerrain();
  const ImVec2 corner{low.x + (1.9f + 0.7f * static_cast<float>(std::min(settings.depth, 6))) * em, low.y + 0.2f * em};
  const ImVec2 opposite{corner.x + rowHeight() - 0.4f * em, high.y - 0.2f * em};
  const auto [red, green, blue] = colourOf(document.stack(), layer).rgb;
  ImDrawList& shapes = *ImGui::GetWindowDrawList();
  shapes.AddRectFilled(
      corner, opposite,
      settings.isMaterial() ? IM_COL32(red, green, blue, 255) : ImGui::GetColorU32(ImGuiCol_MenuBarBg));
  if (const GLuint texture = plan && !settings.isMaterial() ? thumbnails_.of(liveTerrain->terrain(), layer) : 0;
      texture != 0) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): ImGui takes a texture's name as a pointer
    shapes.AddImage(reinterpret_cast<ImTextureID>(static_cast<std::uintptr_t>(texture)), corner, opposite);
  }
  const ImVec2 middle{(corner.x + opposite.x) / 2, (corner.y + opposite.y) / 2};
  if (settings.group() != nullptr) showFoldSwitch(editor, layer, middle);
  drawSign(settings, middle);
  shapes.AddRectFilled({opposite.x, corner.y}, {opposite.x + 0.22f * em, opposite.y}, IM_COL32(red, green, blue, 255));

  const float left = opposite.x + 0.65f * em;
  ImGui::PushClipRect({left, low.y}, {high.x - 1.6f * em, high.y}, true);
  ImGui::SetCursorScreenPos({left, corner.y + 0.05f * em});
  showName(editor, layer);
  if (plan != nullptr) {
    const bool isTroubled = !plan->problem.empty() || !plan->conflict.empty();
    const char* trouble =
        liveTerrain->terrain().recipeOf(layer) && plan->conflict.empty() ? "last good data" : "left out";
    shapes.AddText(nullptr, 0.86f * em, {left, corner.y + 1.2f * em},
                   isTroubled ? troubleColour : ImGui::GetColorU32(ImGuiCol_TextDisabled),
                   isTroubled ? trouble : summaryOf(liveTerrain->terrain(), layer).c_str());
  }
  ImGui::PopClipRect();
  ImGui::SetCursorScreenPos({low.x, high.y});
}

void LayerList::showKinds(Editor& editor) {
  Document& document = editor.document();
  const std::vector<LayerSettings>& layers = document.stack().layers;
  if (const std::optional<std::size_t> selected = document.selected();
      std::exchange(followed_, selected) != selected && selected)
    listsMaterials_ = layers[*selected].isMaterial();
  const float gap = ImGui::GetFontSize() / 5;
  const float width = (ImGui::GetContentRegionAvail().x - gap) / 2;
  for (const bool areMaterials : {false, true}) {
    if (areMaterials) ImGui::SameLine(0, gap);
    if (!choiceButton(editor.places, areMaterials ? "Materials##list" : "Layers##list", listsMaterials_ == areMaterials,
                      width) ||
        std::exchange(listsMaterials_, areMaterials) == areMaterials)
      continue;
    const std::size_t first = areMaterials ? firstMaterialIn(layers) : 0;
    const std::size_t end = areMaterials ? layers.size() : firstMaterialIn(layers);
    document.select(first < end ? std::optional(end - 1) : std::nullopt);
  }
}

void LayerList::show(Editor& editor) {
  thumbnails_.dropUnused();
  Document& document = editor.document();
  showProgress(editor);
  showKinds(editor);
  std::vector<std::size_t> rows = listedLayers(document.stack().layers);
  std::erase_if(rows, [&](std::size_t row) { return document.stack().layers[row].isMaterial() != listsMaterials_; });
  if (rows.empty() && listsMaterials_) {
    wrappedText("Materials colour the ground by rules. Start from one of these:", ImGuiCol_TextDisabled);
    return showMenuItems(editor, "Materials");
  }
  if (rows.empty()) {
    if (!editor.workspace.isBusy())
      wrappedText("Drop heightmaps or a folder here, or press + to add a layer.", ImGuiCol_TextDisabled);
    return;
  }

  ImGui::BeginChild("layers");
  const int count = static_cast<int>(rows.size());
  isShown_ = document.shownLayers();
  const std::optional<std::size_t> selected = document.selected();
  if (std::exchange(lastSelected_, selected) != selected || editor.startsRenaming) {
    if (selected)
      scrollTo(rowHeight() * static_cast<float>(rows.end() - 1 - std::ranges::lower_bound(rows, *selected)));
    renaming_.reset();
  }
  scrollWithDrag();
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
  ImGuiListClipper onScreen;
  onScreen.Begin(count, rowHeight());
  while (onScreen.Step()) {
    for (int line = onScreen.DisplayStart; line < onScreen.DisplayEnd; ++line) {
      ImGui::PushID(static_cast<int>(rows[count - 1 - line]));
      showRow(editor, rows[count - 1 - line]);
      ImGui::PopID();
    }
  }
  ImGui::PopStyleVar();
  // The field would lose its focus to the click that asked for it.
  if (!ImGui::IsMouseDown(ImGuiMouseButton_Left) && std::exchange(wantsRenaming_, false)) editor.startsRenaming = true;
  if (std::exchange(wantsMenu_, false)) ImGui::OpenPopup("actions");
  if (ImGui::BeginPopup("actions")) {
    showMenuItems(editor, "Layer");
    ImGui::EndPopup();
  }
  ImGui::EndChild();
  if (const auto move = std::exchange(move_, std::nullopt); move && move->first < document.stack().layers.size()) {
    document.move(move->first, move->second);
  }
}

}  // namespace heightstack
