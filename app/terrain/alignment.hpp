// Removing a layer's median offset from the ground beneath it.
#pragma once

#include <functional>
#include <optional>

#include "app/raster/spillable_raster.hpp"
#include "app/stack/stack.hpp"

namespace heightstack {

struct StackedLayer {
  LayerRecipe recipe;
  /// If it is to be aligned: the median of its heights above the ground beneath, once it has been.
  std::optional<double> alignsAt;
  std::optional<Stable> stable = Stable::all;  ///< Unset, both sides of its masks are measured, and must agree.

  /// A layer that gives the ground less this one's own heights, on that side of its masks, wherever both have one.
  LayerRecipe gauge(Stable side = Stable::all) const;
  /// Whether aligning the two over the same ground would give the same.
  bool alignsLike(const StackedLayer& other) const;
  bool operator==(const StackedLayer&) const = default;
};

struct Alignment {
  /// The metres by which the layer is raised. It is unset if the layer shares no cell with the ground.
  std::optional<double> shift;
  /// The shifts inside and outside its masks, if they differ by more than their scatter and nothing says which counts.
  std::optional<std::array<double, 2>> disagreement;

  bool operator==(const Alignment&) const = default;
};

/// `build` gives the heights after the layer's gauge for one side, in a raster that this may overwrite.
Alignment measureAlignment(std::optional<Stable> stable, const std::function<SpillableRaster(Stable side)>& build);

}  // namespace heightstack
