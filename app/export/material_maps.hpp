// The weights and the colour of the materials, and the forms in which engines take them.
#pragma once

#include "app/terrain/streamed_terrain.hpp"

namespace heightstack {

/// Bytes for each cell of an area. Copies share them.
struct MaterialMaps {
  /// One for each material of the stack, which has no cells if that is not in use. They add up to 255.
  std::vector<SpillableRaster> weights;
  std::vector<SpillableRaster> colours;  ///< Red, green and blue.

  /// Returns uninitialised maps.
  static MaterialMaps over(Rect area, const StreamedTerrain& terrain);
  /// Builds the terrain's current piece, together with its heights.
  void build(Terrain& terrain, const Piece& heights) const;
};

/// Gives floats on other cells, by a filter that never overshoots.
using Resampling = std::function<SpillableRaster(const SpillableRaster&)>;

/// These two return bytes for `cells`. The weights still add up to 255.
std::vector<SpillableRaster> resampledWeights(std::span<const SpillableRaster> weights, Rect cells,
                                              const Resampling& resample);
std::vector<SpillableRaster> resampledColours(std::span<const SpillableRaster> colours, Rect cells,
                                              const Resampling& resample);

/// Returns the rasters as the first channels of a picture. Channels that they lack are 0.
Piece interleaved(std::span<const SpillableRaster> rasters, int channels, Rect cells);
/// Returns Terrain3D's control map of the two heaviest materials. Its floats are only bits.
Piece controlMap(std::span<const SpillableRaster> weights, Rect cells);

}  // namespace heightstack
