// Measures a layer's median offset from the ground beneath it, so that it can be removed.
#pragma once

#include <functional>
#include <optional>

#include "app/raster/spillable_raster.hpp"
#include "app/stack/stack.hpp"

namespace heightstack {

struct Alignment {
  /// The metres by which the layer is raised. It is unset if the layer shares no cell with the ground.
  std::optional<double> shift;
  /// The shifts inside and outside its masks, if they differ by more than their scatter and nothing says which counts.
  std::optional<std::array<double, 2>> disagreement;

  bool operator==(const Alignment&) const = default;
};

/// `build` gives the heights after the layer's difference recipe for one side, in a raster that this may overwrite.
Alignment measureAlignment(std::optional<Stable> stable, const std::function<SpillableRaster(Stable side)>& build);

}  // namespace heightstack
