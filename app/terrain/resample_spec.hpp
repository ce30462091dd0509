// How a layer's files are fitted to the grid as they load. What is left, the kernel does.
#pragma once

#include <optional>
#include <vector>

#include "app/terrain/sources.hpp"

namespace heightstack {

/// Where a placed layer lies. One with no length keeps the proportions of its file, if it has one.
Frame frameOf(const Placement& place, const RasterHeader* header);

/// A layer's own file, or that of one of its masks.
struct LayerFile {
  bool isNamed = false;
  const LoadedSource* source = nullptr;    ///< Null until its header has been asked for.
  std::optional<ResampleSpec> resampling;  ///< Unset until the headers that it depends on have been read.
};

struct LayerFiles {
  LayerFile heights;
  std::vector<LayerFile> masks;  ///< One for each table.

  LayerFiles(const LayerSettings& layer, bool isBase, const Sources& sources, const GridSpec& gridSpec);

  /// Those whose headers say how they are to be read.
  std::vector<const LayerFile*> readable() const;
};

/// Whether a layer is a thickness, whose volume must survive shrinking.
inline bool keepsVolume(const LayerSettings& layer, bool isBase) {
  return !isBase && (layer.blend == Blend::add || layer.blend == Blend::subtract);
}

}  // namespace heightstack
