// Decides how a layer's files are resampled as they load. The kernel does any resampling that is left.
#pragma once

#include <optional>
#include <vector>

#include "app/terrain/sources.hpp"

namespace heightstack {

/// Returns where a placed layer lies. A layer with no length keeps the proportions of its file, if it has one.
Frame frameOf(const Placement& place, const RasterHeader* header);

/// A layer's own file, or that of one of its masks.
struct LayerFile {
  bool isNamed = false;
  const LoadedSource* source = nullptr;    ///< The source is null until its header has been asked for.
  std::optional<ResampleSpec> resampling;  ///< This is unset until the headers that it depends on have been read.
};

struct LayerFiles {
  LayerFile heights;
  std::vector<LayerFile> masks;  ///< One file for each mask table.

  LayerFiles(const LayerSettings& layer, bool isBase, const Sources& sources, const GridSpec& gridSpec);

  /// Returns the files whose headers say how they are to be read.
  std::vector<const LayerFile*> readable() const;
};

/// Returns whether a layer is a thickness, whose volume must survive shrinking.
inline bool keepsVolume(const LayerSettings& layer, bool isBase) {
  return !isBase && (layer.blend == Blend::add || layer.blend == Blend::subtract);
}

}  // namespace heightstack
