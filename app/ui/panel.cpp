#include "app/ui/panel.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/stack/names.hpp"
#include "app/terrain/describe.hpp"
#include "app/ui/widgets.hpp"

namespace heightstack {
namespace {

constexpr ImGuiWindowFlags fixedWindow = ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove;

void heading(const char* words) {
  ImGui::Separator();
  wrappedText(words, ImGuiCol_TextDisabled);
}

void fact(const char* name, const std::string& value) {
  wrappedText(name, ImGuiCol_TextDisabled);
  ImGui::SameLine(5.2f * ImGui::GetFontSize());
  wrappedText(value);
}

void showLoading(Workspace& workspace, WidgetPlaces& places) {
  const std::optional<float> progress = workspace.loadingProgress();
  if (!progress) return;
  ImGui::ProgressBar(*progress, {-4.6f * ImGui::GetFontSize(), 0});
  mark(places, "progress");
  ImGui::SameLine();
  if (button(places, "Stop")) workspace.cancelLoading();
}

void showLayout(Workspace& workspace, WidgetPlaces& places) {
  heading("Memory layout");
  for (const auto& [name, layout] : layoutNames) {
    if (ImGui::RadioButton(std::string(name).c_str(), workspace.stack().layout == layout))
      workspace.stack().layout = layout;
    mark(places, std::string(name));
    tooltip(layout == Layout::table ? "A table of pointers to layers, each at its own size and depth"
                                    : "One 3D array, at the greatest depth of any layer");
    ImGui::SameLine();
  }
  wrappedText(workspace.isChangingLayout() ? "moving…" : describeBytes(workspace.facts().bytesResident),
              ImGuiCol_TextDisabled);
}

void showSpeed(const Workspace::Facts& facts, const VertexBuffer& vertices) {
  heading("buildTerrain");
  const double seconds = vertices.kernelSeconds();
  const auto bytes = static_cast<double>(facts.bytesRead + facts.plan.grid.size.cells() * sizeof(float6));
  fact("Time", fmt::format("{:.3f} ms, {:.0f} GB/s", 1000 * seconds, bytes / seconds / 1e9));
  fact("Runs on", facts.fallbackReason.empty() ? facts.processor : facts.processor + ", since " + facts.fallbackReason);
  fact("Vertices",
       vertices.route() == VertexBuffer::Route::interop ? "CUDA-GL interop" : "copied, since " + vertices.copyReason());
}

void showLayer(Stack& stack, const Plan& plan, std::size_t index, WidgetPlaces& places) {
  LayerSettings& layer = stack.layers[index];
  ImGui::PushID(static_cast<int>(index));
  ImGui::Checkbox("##visible", &layer.visible);
  mark(places, fmt::format("visible {}", index));
  ImGui::SameLine();
  ImGui::PushStyleColor(ImGuiCol_Text,
                        ImGui::GetStyleColorVec4(stack.uses(index) ? ImGuiCol_Text : ImGuiCol_TextDisabled));
  text(layer.name);
  ImGui::PopStyleColor();
  if (ImGui::IsItemHovered()) {
    tooltip(describeUse(stack, plan, index));
  }
  ImGui::PopID();
}

void showLayers(Workspace& workspace, WidgetPlaces& places) {
  heading("Layers, top first");
  Stack& stack = workspace.stack();
  const int count = static_cast<int>(stack.layers.size());
  int used = std::min(stack.layerLimit.value_or(count), count);
  ImGui::SetNextItemWidth(-1);
  if (ImGui::SliderInt("##count", &used, 0, count, fmt::format("lowest %d of {}", count).c_str(),
                       ImGuiSliderFlags_AlwaysClamp)) {
    stack.layerLimit = used;
  }
  mark(places, "layer count");

  ImGui::BeginChild("layers");
  ImGuiListClipper onScreen;
  onScreen.Begin(count, ImGui::GetFrameHeightWithSpacing());
  while (onScreen.Step()) {
    for (int line = onScreen.DisplayStart; line < onScreen.DisplayEnd; ++line) {
      showLayer(stack, workspace.facts().plan, count - 1 - line, places);
    }
  }
  ImGui::EndChild();
}

}  // namespace

float panelWidth() { return 18 * ImGui::GetFontSize(); }

PanelRequests showPanel(Workspace& workspace, WidgetPlaces& places) {
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize({panelWidth(), ImGui::GetIO().DisplaySize.y});
  ImGui::Begin("Stack", nullptr, fixedWindow | ImGuiWindowFlags_NoBringToFrontOnFocus);
  PanelRequests requests;
  requests.browse = button(places, "Open folder…");
  tooltip("Or drop a folder or files on the window (Ctrl+O)");
  ImGui::SameLine();
  requests.frameAll = button(places, "Frame all");
  tooltip("Drag to orbit, right-drag to pan, scroll to zoom (F frames all)");

  if (const VertexBuffer* vertices = workspace.vertices()) {
    const HeightRange heights = vertices->heights();
    fact("Grid", describeGrid(vertices->grid()));
    fact("Heights", heights.empty() ? "all void" : fmt::format("{:.1f} to {:.1f} m", heights.low, heights.high));
    showLoading(workspace, places);
    showLayout(workspace, places);
    showSpeed(workspace.facts(), *vertices);
    if (!workspace.facts().notes.empty()) heading("Notes");
    for (const std::string& note : workspace.facts().notes) wrappedText(note);
    showLayers(workspace, places);
  } else {
    showLoading(workspace, places);
    if (!workspace.isBusy()) wrappedText("Drop a folder of heightmaps here.", ImGuiCol_TextDisabled);
  }
  ImGui::End();
  return requests;
}

void showError(Workspace& workspace, WidgetPlaces& places) {
  if (workspace.error().empty()) return;
  const float margin = ImGui::GetFontSize();
  ImGui::SetNextWindowPos({panelWidth() + margin, margin});
  ImGui::SetNextWindowSize({ImGui::GetIO().DisplaySize.x - panelWidth() - 2 * margin, 0});
  ImGui::PushStyleColor(ImGuiCol_WindowBg, IM_COL32(0x6b, 0x24, 0x24, 0xff));
  ImGui::Begin("Error", nullptr, fixedWindow);
  wrappedText(workspace.error());
  if (button(places, "Dismiss")) workspace.setError("");
  ImGui::End();
  ImGui::PopStyleColor();
}

}  // namespace heightstack
