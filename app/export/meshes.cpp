#include "app/export/meshes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "app/io/picture.hpp"
#include "app/support/text.hpp"
#include "app/terrain/budget.hpp"

namespace heightstack {
namespace {

MeshSettings meshSettingsOf(const OutputSettings& output, const ExportReport& report) {
  const double relief = static_cast<double>(report.heights.high) - report.heights.low;
  const double length = std::max(report.grid.eastWest(), report.grid.northSouth());
  // glTF's unit is the metre. Slicers take the other formats as millimetres.
  const double perMillimetre = meshFormatOf(output.file) == MeshFormat::glb ? 0.001 : 1;
  // Under its lowest point a solid is a fiftieth of its length thick, which prints without curling.
  return {.maxError = output.maxError.value_or(output.maxTriangles ? 0 : relief / 1000),
          .maxTriangles = output.maxTriangles,
          .solid = output.solid,
          .baseHeight = report.heights.low - length / 50 / output.exaggeration,
          .scale = output.printSize ? *output.printSize * perMillimetre / length : 1,
          .exaggeration = output.exaggeration};
}

class MeshExport {
 public:
  MeshExport(const OutputSettings& output, BuiltHeights& heights, ExportReport& report, Progress& progress)
      : output_(output),
        heights_(heights),
        report_(report),
        progress_(progress),
        shares_(heights.terrain().resources()) {}

  void add(const TileRun& run) {
    std::vector<OutputPart> parts = partsOf(output_, report_.grid.size, run);
    // The search for an error goes through all tiles again and again.
    const bool searches = output_.maxTriangles && parts.size() > 1;
    checkHolds(searches ? run.cells : parts.back().cells, searches);
    const SpillableRaster heights = heights_.heightsFor(output_, around(run.cells), !output_.solid, report_, progress_);
    MeshSettings settings = meshSettingsOf(output_, report_);
    const auto withHeights = [&](Rect cells, const auto& use) {
      const Piece piece = heights.read(around(cells));
      const StreamedTerrain& terrain = heights_.terrain();
      settings.memory =
          bytesLeftBy(terrain.spillPool()->claimed() + piece.own.size().cells() * sizeof(float) +
                      (terrain.backend().device() == Device::cpu ? terrain.sources().bytesResident() : 0));
      use(GridHeights(piece, report_.grid.size));
    };
    if (searches)
      withHeights(run.cells, [&](const GridHeights& all) { settings.maxError = search(all, parts, settings); });
    for (const OutputPart& part : parts)
      withHeights(part.cells, [&](const GridHeights& own) { addTile(part, own, settings); });
  }

  void commit() {
    if (leftOut_ > 0) report_.notes.push_back("left out " + counted(leftOut_, "tile") + " with no ground");
    report_.mesh = total_;
    commit_.run();
  }

 private:
  /// Normals and the edges of voids look one sample further.
  Rect around(Rect cells) const { return cells.grown(1).within(Rect::of(report_.grid.size)); }

  /// Returns the bytes left in the budget, plus some of the 200 MB by which the program may exceed it.
  std::size_t bytesLeftBy(std::size_t taken) const {
    return shares_.whole - std::min(taken, shares_.whole) + (64 << 20);
  }

  void checkHolds(Rect cells, bool searches) const {
    const std::size_t bytes = cells.size().cells() * sizeof(float);
    if (bytes <= bytesLeftBy(0)) return;
    throw OutOfMemory(fmt::format(
        "{}: not enough memory: meshing {} x {} samples at once needs over {}, and {}; {}", output_.file.string(),
        cells.size().width, cells.size().height, describeBytes(bytes), shares_.limit,
        searches ? "give ⟨tiles⟩ a ⟨max_error⟩ in place of ⟨max_triangles⟩" : "cut it into smaller ⟨tiles⟩"));
  }

  double search(const GridHeights& heights, const std::vector<OutputPart>& parts, const MeshSettings& settings) const {
    std::vector<Rect> tiles;
    for (const OutputPart& part : parts) {
      if (!heights.rangeWithin(part.cells).empty()) tiles.push_back(part.cells);
    }
    return maxErrorForTiles(heights, tiles, settings, progress_);
  }

  void addTile(const OutputPart& part, const GridHeights& heights, MeshSettings settings) {
    if (heights.rangeWithin(part.cells).empty()) {
      ++leftOut_;
      return commit_.remove(part.path);
    }
    settings.name = part.path.stem().string();
    std::vector<std::byte> texture;
    if (const std::span colours = heights_.materials().colours;
        !colours.empty() && meshFormatOf(part.path) == MeshFormat::glb) {
      texture = pngOf(part.cells.size(),
                      [&](Rect band) { return interleaved(colours, 3, band.moved(part.cells.left, part.cells.top)); });
    }
    settings.texture = texture;
    settings.textured = part.cells;
    const MeshReport mesh = writeMesh(files_.emplace_back(part.path), meshFormatOf(part.path).value_or(MeshFormat{}),
                                      heights, report_.grid, part.cells, settings, progress_);
    commit_.add(files_.back());
    total_ = {total_.vertices + mesh.vertices, total_.triangles + mesh.triangles, std::max(total_.error, mesh.error)};
    report_.files.push_back(part.path);
  }

  const OutputSettings& output_;
  BuiltHeights& heights_;
  ExportReport& report_;
  Progress& progress_;
  HostBudget shares_;
  std::deque<OutputFile> files_;
  Commit commit_;
  MeshReport total_;
  std::size_t leftOut_ = 0;
};

}  // namespace

void writeMeshes(const OutputSettings& output, Share share, BuiltHeights& heights, ExportReport& report,
                 Progress& progress) {
  MeshExport meshes(output, heights, report, progress);
  for (const TileRun& run : runsOf(output, report.grid.size, share)) meshes.add(run);
  meshes.commit();
}

}  // namespace heightstack
