#pragma once

#include "app/export/material_maps.hpp"
#include "app/export/report.hpp"
#include "app/stack/stack.hpp"
#include "app/terrain/streamed_terrain.hpp"

namespace heightstack {

/// Throws FileError if the heights are too large for floats, or if they cover the `whole` grid and are all voids.
void checkHasGround(const HeightRange& heights, const OutputSettings& output, bool whole);

/// The heights of an area of a terrain, which outputs share. The terrain must outlive it.
class BuiltHeights {
 public:
  /// `isPart` says that this is one part of a larger build, which cannot fill voids.
  /// If it `keepsMaterials`, they are built in the same pass.
  BuiltHeights(StreamedTerrain& terrain, bool isPart, bool keepsMaterials)
      : terrain_(terrain), isPart_(isPart), keepsMaterials_(keepsMaterials) {
    if (keepsMaterials) terrain.includeMaterials();
  }

  StreamedTerrain& terrain() const { return terrain_; }
  bool isPart() const { return isPart_; }
  bool holds(Rect area) const { return heights_.cells() == area; }
  /// Says whether the current output is the last, and so need not leave heights for another.
  void setLast(bool isLast) { isLast_ = isLast; }
  bool isLast() const { return isLast_; }

  /// Builds the heights of an area, unless they are already held, and returns their range.
  HeightRange build(Rect area, Progress& progress);
  /// Builds the heights as build() does, and returns them with their voids kept or filled. Adds their range, and a note
  /// of any filling, to the report.
  SpillableRaster heightsFor(const OutputSettings& output, Rect area, bool keepsVoids, ExportReport& report,
                             Progress& progress);

  /// Returns the materials of the heights that were built last. Unless it keeps them, they are empty.
  const MaterialMaps& materials() const { return materials_; }

 private:
  StreamedTerrain& terrain_;
  bool isPart_;
  bool keepsMaterials_;
  bool isLast_ = false;
  MaterialMaps materials_;
  SpillableRaster heights_;
  HeightRange range_;
  SpillableRaster filled_;
};

}  // namespace heightstack
