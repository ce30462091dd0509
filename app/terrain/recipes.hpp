// From a layer's settings and its resident rasters to what the kernel is asked for.
#pragma once

#include <optional>

#include "app/terrain/plan.hpp"

namespace heightstack {

struct Resolved {
  LayerPlan plan;
  std::optional<LayerRecipe> recipe;  ///< Unset while it lacks samples.
  bool wantsLoading = false;          ///< Meanwhile its recipe may use samples that were loaded for other settings.
};

Resolved resolve(const LayerSettings& layer, bool isBase, const Sources& sources, const GridSpec& gridSpec,
                 const std::optional<Range>& baseRange);

}  // namespace heightstack
