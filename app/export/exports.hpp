// A terrain as heightmaps, maps and meshes.
#pragma once

#include <optional>

#include "app/export/presets.hpp"
#include "app/export/raster_set.hpp"
#include "app/terrain/terrain.hpp"

namespace heightstack {

/// Outputs share the heights, which are built once. The terrain must outlive it.
class Exports {
 public:
  explicit Exports(Terrain& terrain) : terrain_(terrain) {}

  /// The output must have passed prepareOutputs. Until all its files are whole, earlier ones stay as they were.
  /// If it `isLast`, it need leave no heights for another.
  ExportReport write(const OutputSettings& output, bool isLast, Progress& progress);
  /// Builds the heights now, if they have not been.
  HeightRange heightRange(Progress& progress);

 private:
  bool streamTo(const OutputSettings& output, ExportReport& report);
  /// With their voids, or without. It notes a filling, and gives the report their range.
  Rows heightsFor(const OutputSettings& output, bool keepsVoids, ExportReport& report);
  void writeRasters(const OutputSettings& output, ExportReport& report);
  void addHeightmap(RasterSet& files, const OutputSettings& output, const Rows& heights, ExportReport& report) const;
  void addLayerMaps(RasterSet& files, const OutputSettings& output, const std::optional<EngineGrid>& engine,
                    ExportReport& report);

  Terrain& terrain_;
  Progress* progress_ = nullptr;  ///< Of the output in hand, as is the next.
  bool isLast_ = false;
  Raster heights_;
  HeightRange range_;
  Raster filled_;
};

}  // namespace heightstack
