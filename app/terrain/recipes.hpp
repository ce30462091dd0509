// Turns a layer's settings and its resident rasters into a recipe for the kernel.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "app/terrain/plan.hpp"
#include "app/terrain/stacked_layer.hpp"

namespace heightstack {

struct Resolved {
  /// This is unset while the layer lacks samples. What depends on the layers around it is left to listLayersInUse.
  SharedLayer layer;
  bool wantsLoading = false;  ///< Until it has loaded, the layer may use samples loaded for other settings.
};

/// Makes the layer's plan afresh, with the role that it has.
Resolved resolve(const LayerSettings& layer, LayerPlan& plan, const Sources& sources, const GridSpec& gridSpec,
                 const std::optional<Range>& baseRange);

/// Lists the layers that can be applied, each in its place in the tree, with their indices in the stack. Layers
/// that were already listed, and have not changed, stay shared.
void listLayersInUse(const Stack& stack, const Plan& plan, std::span<const Resolved> resolved,
                     std::vector<SharedLayer>& layers, std::vector<std::size_t>& indices);

}  // namespace heightstack
