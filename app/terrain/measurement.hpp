// What a layer must learn from the ground beneath it before any of its cells can be built.
#pragma once

#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "app/shapes/fitted_shape.hpp"
#include "app/terrain/alignment.hpp"
#include "app/terrain/cell_sampler.hpp"
#include "app/terrain/result_cache.hpp"
#include "app/terrain/stacked_layer.hpp"

namespace heightstack {

struct Measurement {
  Alignment alignment;
  WholeResult result;  ///< The result of a filter that reads the whole grid.
  std::vector<std::pair<Flow, SpillableRaster>> flows;
  std::shared_ptr<const FittedShape> shape;
  std::vector<ScatteredCopy> copies;

  /// Returns null for an attribute that was not measured.
  const SpillableRaster* mapOf(const AnyAttribute& attribute) const;
  /// Returns whether the layer gives the same result with either measurement, as far as can be told without comparing
  /// maps.
  bool actsLike(const Measurement& other) const;
};

/// How a terrain of either kind lets a layer be measured.
struct Measurer {
  Grid grid;
  std::vector<CellSize> rowCells;
  /// Builds, over some cells, the layer's difference recipe for one side of its masks, or the ground beneath it if no
  /// side is given.
  std::function<SpillableRaster(Rect cells, std::optional<Stable> side)> build;
  /// Runs work on the whole grid, and may run it again on another back end.
  std::function<void(const std::function<void(const ComputeContext&)>&)> compute;
  /// Gives the layer what has been measured so far, which later builds use.
  std::function<void(std::shared_ptr<const Measurement>)> keep;
  ResultCache* results = nullptr;
  /// Reads, at the sampler's cells, the ground beneath a shape or the weights of a scatter's masks.
  std::function<void(CellSampler&)> sample;
  std::span<const std::shared_ptr<const Measurement>> beneath;  ///< The measurements of the layers beneath.
  std::size_t materialsBeneath = 0;  ///< So many of the last of those are of the same ground as this one.

  /// `bounds` are the cells that the layer can change.
  void measure(const StackedLayer& layer, Rect bounds) const;
};

}  // namespace heightstack
