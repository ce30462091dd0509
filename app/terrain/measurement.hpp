// What a layer must learn from all the ground beneath it before any of its cells can be built.
#pragma once

#include <functional>
#include <memory>

#include "app/terrain/alignment.hpp"
#include "app/terrain/stacked_layer.hpp"

namespace heightstack {

struct Measurement {
  Alignment alignment;
  Fitted fitted;  ///< The result of a filter that reads the whole grid.

  /// Returns whether the layer gives the same result with either measurement, as far as can be told without comparing
  /// maps.
  bool actsLike(const Measurement& other) const;
};

/// Builds, over some cells, the layer's difference recipe for one side of its masks, or the ground beneath it if no
/// side is given.
using MeasuringBuild = std::function<SpillableRaster(Rect cells, std::optional<Stable> side)>;

/// `bounds` are the cells that the layer can change.
std::shared_ptr<const Measurement> measure(const StackedLayer& layer, const Grid& grid, Rect bounds,
                                           const MeasuringBuild& build);

}  // namespace heightstack
