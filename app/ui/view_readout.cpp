#include "app/ui/view_readout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "app/render/canvas.hpp"
#include "app/render/mesh_point.hpp"
#include "app/ui/view_widgets.hpp"

namespace heightstack {
namespace {

constexpr std::size_t mostReadoutRows = 12;

/// Top first. Of a tall stack, only those that changed the cell.
std::vector<std::size_t> layersToList(const std::vector<float>& heights) {
  std::vector<std::size_t> layers;
  for (std::size_t i = heights.size(); i-- > 0 && layers.size() < mostReadoutRows;) {
    if (heights.size() <= mostReadoutRows || i == 0 || heights[i] != heights[i - 1]) layers.push_back(i);
  }
  return layers;
}

void figureInColumn(const std::string& words, ImGuiCol colour) {
  ImGui::TableNextColumn();
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x -
                       ImGui::CalcTextSize(words.c_str()).x);
  ImGui::TextColored(ImGui::GetStyleColorVec4(colour), "%s", words.c_str());
}

}  // namespace

Readout Readout::at(Composite& composite, glm::dvec2 point) {
  const Grid& grid = composite.grid();
  const Cell cell = std::ranges::max(cornersAround(point, grid), {}, &MeshCorner::weight).cell;
  Readout readout{cell, {cell.column * grid.cellWidth, grid.northSouth() - cell.row * grid.cellHeight}};
  for (const std::vector<float>& after : composite.profile(std::array{cell})) readout.heights.push_back(after[0]);
  return readout;
}

void showReadout(const Readout& readout, const std::vector<LayerKey>& keys, glm::dvec2 corner) {
  const float em = ImGui::GetFontSize();
  const OverlayCard card("readout", corner, {1, 1}, 16.5f * em);
  text(fmt::format("{:.1f} m east, {:.1f} m north", readout.ground.x, readout.ground.y));
  wrappedText(fmt::format("column {}, row {}", readout.cell.column, readout.cell.row), ImGuiCol_TextDisabled);
  if (keys.size() != readout.heights.size() || !ImGui::BeginTable("heights", 3)) return;
  ImGui::TableSetupColumn("layer", ImGuiTableColumnFlags_WidthStretch);
  ImGui::TableSetupColumn("change", ImGuiTableColumnFlags_WidthFixed, 3.3f * em);
  ImGui::TableSetupColumn("height", ImGuiTableColumnFlags_WidthFixed, 4.6f * em);
  for (const std::size_t i : layersToList(readout.heights)) {
    const float height = readout.heights[i];
    const float change = i > 0 ? height - readout.heights[i - 1] : 0;
    ImGui::TableNextColumn();
    layerSwatch(keys[i].colour);
    text(fittedText(keys[i].name, em, ImGui::GetContentRegionAvail().x));
    figureInColumn(std::abs(change) > 0 ? fmt::format("{:+.2f}", change) : "", ImGuiCol_TextDisabled);
    figureInColumn(std::isnan(height) ? "void" : fmt::format("{:.2f} m", height), ImGuiCol_Text);
  }
  ImGui::EndTable();
}

}  // namespace heightstack
