#pragma once

#include "app/export/report.hpp"
#include "app/stack/stack.hpp"
#include "app/terrain/streamed_terrain.hpp"

namespace heightstack {

/// Throws FileError where heights are too large for floats, or if they are those of the `whole` grid, all voids.
void checkHasGround(const HeightRange& heights, const OutputSettings& output, bool whole);

/// The heights of an area of a terrain, which outputs share. The terrain must outlive it.
class BuiltHeights {
 public:
  /// For a part of a build, which cannot fill voids.
  BuiltHeights(StreamedTerrain& terrain, bool isPart) : terrain_(terrain), isPart_(isPart) {}

  StreamedTerrain& terrain() const { return terrain_; }
  bool isPart() const { return isPart_; }
  bool holds(Rect area) const { return heights_.cells() == area; }
  /// Says that the output in hand is the last, and need leave no heights for another.
  void setLast(bool isLast) { isLast_ = isLast; }
  bool isLast() const { return isLast_; }

  /// Builds them, unless it holds them.
  HeightRange build(Rect area, Progress& progress);
  /// Likewise, with their voids or without. The report gains their range, and a note of any filling.
  SpillableRaster heightsFor(const OutputSettings& output, Rect area, bool keepsVoids, ExportReport& report,
                             Progress& progress);

 private:
  StreamedTerrain& terrain_;
  bool isPart_;
  bool isLast_ = false;
  SpillableRaster heights_;
  HeightRange range_;
  SpillableRaster filled_;
};

}  // namespace heightstack
