#include "app/ui/view_readout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "app/render/mesh_point.hpp"
#include "app/render/overlay_panel.hpp"

namespace heightstack {
namespace {

constexpr std::size_t mostReadoutRows = 12;

/// Returns the layers to list, top first. A tall stack lists only those that changed the cell.
std::vector<std::size_t> layersToList(const std::vector<float>& heights, const std::vector<LayerKey>& keys) {
  std::vector<std::size_t> layers;
  for (std::size_t i = heights.size(); i-- > 0 && layers.size() < mostReadoutRows;) {
    const bool changes =
        i == 0 || (heights[i] != heights[i - 1] && !(std::isnan(heights[i]) && std::isnan(heights[i - 1])));
    if (!keys[i].isNested && (heights.size() <= mostReadoutRows || changes)) layers.push_back(i);
  }
  return layers;
}

}  // namespace

Readout Readout::at(Composite& composite, glm::dvec2 point) {
  const Grid& grid = composite.grid();
  const Cell cell = std::ranges::max(cornersAround(point, grid), {}, &MeshCorner::weight).cell;
  Readout readout{cell, {cell.column * grid.cellWidth, grid.northSouth() - cell.row * grid.cellHeight}};
  for (const std::vector<float>& after : composite.profile(std::array{cell})) readout.heights.push_back(after[0]);
  return readout;
}

Canvas panelOf(const Readout& readout, const std::vector<LayerKey>& keys, const RenderView& renderView,
               glm::dvec2 mouse) {
  const std::vector<std::size_t> layers = layersToList(readout.heights, keys);
  const double em = renderView.textSize;
  const double letters = 0.82 * em;
  const double width = 13 * em;
  const glm::dvec2 size(width + 1.6 * em, em * (2.9 + 0.98 * static_cast<double>(layers.size())));
  glm::dvec2 pen(0.8 * em, renderView.terrainArea().bottom - 0.8 * em - size.y);
  if (mouse.x < size.x + 2 * em && mouse.y > pen.y - em) pen.x = renderView.size.width - pen.x - size.x;
  Canvas canvas = overlayPanel::backing(pen, size, em);
  pen += glm::dvec2(0.8, 0.9) * em;
  canvas.text(fmt::format("{:.1f} m east, {:.1f} m north", readout.ground.x, readout.ground.y), pen, letters,
              overlayPanel::ink);
  pen.y += 0.95 * em;
  canvas.text(fmt::format("column {}, row {}", readout.cell.column, readout.cell.row), pen, letters,
              overlayPanel::faintInk);
  pen.y += 0.2 * em;
  for (const std::size_t i : layers) {
    pen.y += 0.98 * em;
    const float height = readout.heights[i];
    const float change = i > 0 ? height - readout.heights[i - 1] : 0;
    const std::string after = std::isnan(height) ? "void" : fmt::format("{:.2f} m", height);
    const std::string by = std::abs(change) > 0 ? fmt::format("{:+.2f}", change) : "";
    const double changeEnds = width - std::max(4.1 * em, widthOfText(after, letters) + 0.4 * em);
    canvas.box(pen - glm::dvec2(0, 0.3 * em), pen + glm::dvec2(0.6, 0.3) * em, {keys[i].colour, 1}, 0.12 * em);
    canvas.text(fittedText(keys[i].name, letters, changeEnds - widthOfText(by, letters) - 1.3 * em),
                pen + glm::dvec2(em, 0), letters, overlayPanel::ink);
    canvas.text(by, pen + glm::dvec2(changeEnds, 0), letters, overlayPanel::faintInk, 1);
    canvas.text(after, pen + glm::dvec2(width, 0), letters, overlayPanel::ink, 1);
  }
  return canvas;
}

}  // namespace heightstack
