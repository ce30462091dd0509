#include "app/export/exports.hpp"

#include "app/export/meshes.hpp"
#include "app/export/rasters.hpp"

namespace heightstack {

ExportReport Exports::write(const OutputSettings& output, bool isLast, Progress& progress) {
  heights_.setLast(isLast);
  const StreamedTerrain& terrain = heights_.terrain();
  ExportReport report{.grid = terrain.grid(), .place = terrain.plan().place};
  (meshFormatOf(output.file) ? writeMeshes : writeRasters)(output, share_, heights_, report, progress);
  return report;
}

}  // namespace heightstack
