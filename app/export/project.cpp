#include "app/export/project.hpp"

#include <fmt/core.h>

#include "app/export/input_guard.hpp"
#include "app/io/stack_paint.hpp"
#include "app/support/input_file.hpp"
#include "app/terrain/ambiguity.hpp"

namespace heightstack {

StreamedTerrain& Project::terrain(double shareOfGrid) {
  resources_.shareOfGrid = shareOfGrid;
  if (!terrain_) terrain_ = std::make_unique<StreamedTerrain>(std::move(stack_), resources_);
  return *terrain_;
}

Inspection Project::inspect(Progress& progress) const {
  Inspection inspection = heightstack::inspect(stack(), resources_, progress);
  measureLayers(inspection, stack(), resources_, progress);
  return inspection;
}

std::vector<float> Project::probe(Cell cell, Progress& progress) {
  const Size size = terrain(0).grid().size;
  if (cell.column >= size.width || cell.row >= size.height) {
    throw UsageError(fmt::format("⟨at⟩ {},{} lies outside the grid, whose last cell is {},{}", cell.column, cell.row,
                                 size.width - 1, size.height - 1));
  }
  refuseAmbiguity(*terrain_, progress);
  return terrain_->heightsAt(cell.column, cell.row, progress);
}

Exports& Project::startExports(std::span<const OutputSettings> outputs, bool makesFolders, std::optional<Share> share,
                               Progress& progress) {
  prepareOutputs(outputs, inputs_, stack(), makesFolders, share);
  refuseAmbiguity(terrain(1.0 / share.value_or(Share{}).count), progress);
  return exports_.emplace(*terrain_, outputs, share);
}

Inspection Project::saveAsNew(const std::filesystem::path& path, Progress& progress) {
  checkWritable(path);
  refuseOutputsAmongInputs({&path, 1}, inputs_, stack());
  Inspection inspection = heightstack::inspect(stack(), resources_, progress);
  refuseAmbiguity(terrain(), progress);
  Stack saved = stack();
  saved.grid = inspection.pinnedGrid;
  nameTilesByFolder(saved);

  // An existing stack file may hold days of work, which its layers' files cannot restore.
  const std::string text = stackFileText(saved, path);
  const auto hasPaint = [](const LayerSettings& layer) { return !layer.paints().empty(); };
  if (exists(path) && !is_empty(path) &&
      (InputFile(path).head(text.size() + 1) != text || std::ranges::any_of(saved.layers, hasPaint)))
    throw FileError(path, "it holds another stack; delete it first, or choose another name");
  saveStack(saved, path);
  return inspection;
}

ResidentTerrain Project::load(Progress& progress) const { return {stack(), resources_, Purpose::picture, progress}; }

void Project::draw(ResidentTerrain terrain, const std::function<void(ResidentTerrain&)>& use,
                   const std::function<void(const std::string&)>& note) {
  Progress progress;
  const auto work = [&] {
    refuseAmbiguity(terrain, progress);
    use(terrain);
  };
  withGpuFallback(
      resources_, [&] { return terrain.backend().device(); }, work,
      [&](const std::string& reason) {
        note(reason);
        terrain = load(progress);
      });
}

}  // namespace heightstack
