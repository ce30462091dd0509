#include "app/export/exports.hpp"

#include "app/export/meshes.hpp"
#include "app/export/rasters.hpp"
#include "app/export/shape_export.hpp"

namespace heightstack {

namespace {

bool showsMaterials(const OutputSettings& output) {
  return isOfMaterials(output.map) || meshFormatOf(output.file) == MeshFormat::glb;
}

}  // namespace

Exports::Exports(StreamedTerrain& terrain, std::span<const OutputSettings> outputs, std::optional<Share> share)
    : heights_(terrain, share.has_value(),
               !terrain.usedMaterials().empty() && std::ranges::any_of(outputs, showsMaterials)),
      share_(share.value_or(Share{})) {}

ExportReport Exports::write(const OutputSettings& output, bool isLast, Progress& progress) {
  heights_.setLast(isLast);
  const StreamedTerrain& terrain = heights_.terrain();
  ExportReport report{.grid = terrain.grid(), .place = terrain.plan().place};
  auto* writeAll = meshFormatOf(output.file) ? writeMeshes : writeRasters;
  if (holdsShapes(output)) writeAll = writeShapes;
  writeAll(output, share_, heights_, report, progress);
  return report;
}

}  // namespace heightstack
