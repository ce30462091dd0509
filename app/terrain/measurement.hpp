// What a layer must learn from all the ground beneath it before any of its cells can be built.
#pragma once

#include <functional>
#include <memory>

#include "app/terrain/alignment.hpp"
#include "app/terrain/stacked_layer.hpp"

namespace heightstack {

struct Measurement {
  Alignment alignment;
  Fitted fitted;  ///< For a filter that reads the whole grid.

  /// Whether the layer gives the same with either, as far as that can be told without comparing maps.
  bool actsLike(const Measurement& other) const;
};

/// Gives, over some cells, the layer's gauge for one side of its masks, or with no side the ground beneath it.
using MeasuringBuild = std::function<SpillableRaster(Rect cells, std::optional<Stable> side)>;

/// `bounds` are the cells that the layer can change.
std::shared_ptr<const Measurement> measure(const StackedLayer& layer, const Grid& grid, Rect bounds,
                                           const MeasuringBuild& build);

}  // namespace heightstack
