// How a layer's files are fitted to the grid as they load. What is left, the kernel does.
#pragma once

#include <optional>

#include "app/terrain/sources.hpp"

namespace heightstack {

/// Where a placed layer lies. One with no length keeps the proportions of its file, if it has one.
Frame frameOf(const Placement& place, const RasterHeader* header);

/// One of a layer's two files.
struct LayerFile {
  bool isNamed = false;
  const LoadedSource* source = nullptr;    ///< Null until its header has been asked for.
  std::optional<ResampleSpec> resampling;  ///< Unset until the headers that it depends on have been read.
};

struct LayerFiles {
  LayerFile heights;
  LayerFile mask;

  LayerFiles(const LayerSettings& layer, bool isBase, const Sources& sources, const GridSpec& gridSpec);
};

/// Whether a layer is a thickness, whose volume must survive shrinking.
inline bool keepsVolume(const LayerSettings& layer, bool isBase) {
  return !isBase && (layer.blend == Blend::add || layer.blend == Blend::subtract);
}

}  // namespace heightstack
