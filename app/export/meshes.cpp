#include "app/export/meshes.hpp"

#include <algorithm>
#include <deque>

#include "app/mesh/mesh.hpp"
#include "app/support/text.hpp"

namespace heightstack {
namespace {

MeshSettings meshSettingsOf(const OutputSettings& output, const ExportReport& report) {
  const double relief = static_cast<double>(report.heights.high) - report.heights.low;
  const double length = std::max(report.grid.eastWest(), report.grid.northSouth());
  // Under its lowest point a solid is a fiftieth of its length thick, which prints without curling.
  return {.maxError = output.maxError.value_or(output.maxTriangles ? 0 : relief / 1000),
          .maxTriangles = output.maxTriangles,
          .solid = output.solid,
          .baseHeight = report.heights.low - length / 50 / output.exaggeration,
          .scale = output.printSize ? *output.printSize / length : 1,
          .exaggeration = output.exaggeration};
}

}  // namespace

void writeMeshes(const OutputSettings& output, MeshFormat format, const Rows& heights, ExportReport& report,
                 Progress& progress) {
  MeshSettings settings = meshSettingsOf(output, report);
  std::vector<OutputPart> parts;
  std::vector<OutputPart> leftOut;
  for (const OutputPart& part : partsOf(output, report.grid.size))
    (rangeWithin(heights, part.cells).empty() ? leftOut : parts).push_back(part);
  if (!leftOut.empty()) report.notes.push_back("left out " + counted(leftOut.size(), "tile") + " with no ground");
  std::vector<Rect> tiles;
  std::ranges::transform(parts, std::back_inserter(tiles), &OutputPart::cells);
  settings.maxError = maxErrorForTiles(heights, tiles, settings, progress);

  MeshReport total{};
  std::deque<OutputFile> files;
  for (const OutputPart& part : parts) {
    settings.name = part.path.stem().string();
    const MeshReport mesh =
        writeMesh(files.emplace_back(part.path), format, heights, report.grid, part.cells, settings, progress);
    files.back().close();
    total = {total.vertices + mesh.vertices, total.triangles + mesh.triangles, std::max(total.error, mesh.error)};
    report.files.push_back(part.path);
  }
  const std::unique_lock together = commitTogether();
  for (OutputFile& file : files) file.commit();
  for (const OutputPart& part : leftOut) remove(part.path);
  report.mesh = total;
}

}  // namespace heightstack
