#include <fmt/core.h>

#include "app/terrain/describe.hpp"
#include "app/ui/properties.hpp"
#include "app/ui/setting_lines.hpp"

namespace heightstack {
namespace {

void heading(const char* words) {
  ImGui::Separator();
  text(words);
}

void fact(const char* name, const std::string& value) {
  wrappedText(name, ImGuiCol_TextDisabled);
  ImGui::SameLine(5.7f * ImGui::GetFontSize());
  wrappedText(value);
}

/// The fields state the whole grid, so that changing one of them leaves the rest as it is.
void showGrid(Editor& editor, const GridSpec& plan) {
  const GridSettings stated = editor.workspace.statedGrid();
  GridSettings edited = stated;
  const GridSettings suggested{
      .size = plan.grid.size, .extent = Extent{plan.grid.eastWest()}, .cellSize = plan.grid.cellWidth};
  const auto applies = [&](const std::string& name, const SettingInfo& /*info*/) {
    return plan.place ? name != "extent" : name != "crs" && name != "bounds";
  };
  SettingLines(editor.places, applies).show(edited, suggested);
  if (edited == stated) return;
  if (edited.size && edited.size != stated.size) edited = stated.under({.size = edited.size});
  if (edited.cellSize && edited.cellSize != stated.cellSize) edited = stated.under({.cellSize = edited.cellSize});
  if (edited.crs && edited.crs != stated.crs) edited = stated.under({.crs = edited.crs});
  editor.document().stack().grid = edited;
}

void showSpeed(const LiveTerrain& liveTerrain) {
  const ResidentTerrain& terrain = liveTerrain.terrain();
  const VertexBuffer& vertices = liveTerrain.exactVertices();
  const std::string processor = terrain.backend().description();
  fact("Runs on", terrain.fallbackReason().empty() ? processor : processor + ", since " + terrain.fallbackReason());
  fact("Vertices",
       vertices.route() == VertexBuffer::Route::interop ? "CUDA-GL interop" : "copied, since " + vertices.copyReason());
}

}  // namespace

void showTerrainTab(Editor& editor) {
  const LiveTerrain* liveTerrain = editor.workspace.liveTerrain();
  if (liveTerrain == nullptr) return;
  const HeightRange heights = editor.heights();
  fact("Grid", describeGrid(liveTerrain->terrain().fullGridSpec().grid));
  fact("Heights", heights.empty() ? "all void" : fmt::format("{:.1f} to {:.1f} m", heights.low, heights.high));
  showGrid(editor, liveTerrain->terrain().fullGridSpec());

  heading("buildTerrain");
  showSpeed(*liveTerrain);
  if (!liveTerrain->findings().notes.empty()) heading("Notes");
  for (const std::string& note : liveTerrain->findings().notes) wrappedText(note);
}

}  // namespace heightstack
