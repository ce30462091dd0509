// From a layer's settings and its resident rasters to what the kernel is asked for.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "app/terrain/plan.hpp"
#include "app/terrain/stacked_layer.hpp"

namespace heightstack {

struct Resolved {
  /// Unset while it lacks samples. What depends on the layers around it is left to listLayersInUse.
  std::optional<StackedLayer> layer;
  bool wantsLoading = false;  ///< Meanwhile it may use samples that were loaded for other settings.
};

/// Makes the layer's plan afresh, with the role that it has.
Resolved resolve(const LayerSettings& layer, LayerPlan& plan, const Sources& sources, const GridSpec& gridSpec,
                 const std::optional<Range>& baseRange);

/// The layers that can be applied, each in its place in the tree, and which of the stack's they are.
void listLayersInUse(const Stack& stack, const Plan& plan, std::span<const Resolved> resolved,
                     std::vector<StackedLayer>& layers, std::vector<std::size_t>& indices);

}  // namespace heightstack
