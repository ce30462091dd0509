#include <fmt/core.h>

#include "app/stack/names.hpp"
#include "app/stack/tree.hpp"
#include "app/ui/actions.hpp"
#include "app/ui/properties.hpp"
#include "app/ui/widgets.hpp"

namespace heightstack {
namespace {

void showCount(Editor& editor) {
  Document& document = editor.document();
  const int count = topLevelCount(document.stack().layers);
  int used = document.shownCount();
  const float side = ImGui::GetFrameHeight();
  ImGui::SetNextItemWidth(-side - ImGui::GetStyle().ItemSpacing.x);
  if (slider("##count", used, 0, count, fmt::format("Layers: %d / {}", count).c_str())) document.setShownCount(used);
  mark(editor.places, "layer count");
  tooltip(document.hasOwnLimit()
              ? "How many layers take part, from the bottom, also in exports and in the saved stack"
              : "How many layers are shown, from the bottom. Exports and the saved stack have them all");
  ImGui::SameLine();
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, 0});
  if (ImGui::Button("+", {side, side})) ImGui::OpenPopup("add");
  ImGui::PopStyleVar();
  mark(editor.places, "+");
  tooltip("Add a layer or a material");
  if (!ImGui::BeginPopup("add")) return;
  showMenuItems(editor, "Add");
  ImGui::EndPopup();
}

void showLayout(Editor& editor, const LiveTerrain& liveTerrain) {
  Layout& chosen = editor.document().stack().layout;
  for (const auto& [name, layout] : layoutNames) {
    if (ImGui::RadioButton(std::string(name).c_str(), chosen == layout)) chosen = layout;
    mark(editor.places, std::string(name));
    tooltip(layout == Layout::table ? "A table of pointers to layers, each at its own size and depth"
                                    : "One 3D array, at the greatest depth of any layer");
    ImGui::SameLine();
  }
  colouredText(
      chosen != liveTerrain.terrain().layout() ? "moving…" : describeBytes(liveTerrain.findings().bytesResident),
      ImGui::GetColorU32(ImGuiCol_TextDisabled));
}

void showKernelTime(Editor& editor, const LiveTerrain& liveTerrain) {
  const double seconds = liveTerrain.exactVertices().kernelSeconds();
  ImGui::TextDisabled("buildTerrain %.*f ms, %s", seconds < 0.01 ? 2 : 0, 1000 * seconds,
                      liveTerrain.terrain().backend().device() == Device::cuda ? "GPU" : "CPU");
  mark(editor.places, "kernel time");
  tooltip(fmt::format(
      "The time for the whole grid at the pace of the last build, which moved {:.0f} GB/s. The layers beneath an "
      "edit come from a cache.",
      seconds > 0 ? static_cast<double>(liveTerrain.findings().bytesMoved) / seconds / 1e9 : 0));
}

}  // namespace

void showStackSummary(Editor& editor) {
  showCount(editor);
  if (const LiveTerrain* liveTerrain = editor.workspace.liveTerrain()) {
    showLayout(editor, *liveTerrain);
    showKernelTime(editor, *liveTerrain);
  }
  ImGui::Separator();
}

}  // namespace heightstack
