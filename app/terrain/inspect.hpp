#pragma once

#include <string>
#include <vector>

#include "app/support/progress.hpp"
#include "app/terrain/plan.hpp"
#include "app/terrain/resources.hpp"
#include "app/terrain/thickness.hpp"

namespace heightstack {

struct LayerFindings {
  HeightRange heights;     ///< Of the layer by itself, in metres.
  std::size_t levels = 0;  ///< How many greys it has, if it is a 16-bit image that holds no more than 8 bits would.
  std::optional<double> alignment;  ///< The metres by which aligning raises it.
  std::optional<Earthworks> earthworks;
};

struct Inspection {
  Plan plan;  ///< With every range settled.
  std::vector<LayerFindings> layers;
  std::vector<std::string> notes;
  GridSettings pinnedGrid;
};

/// Reads every file through, and keeps none of it. Throws FileError.
Inspection inspect(const Stack& stack, const Resources& resources, Progress& progress);

/// Adds what only compositing tells: alignments and volumes. Where that cannot be done, a note says why.
void measureLayers(Inspection& inspection, const Stack& stack, const Resources& resources, Progress& progress);

}  // namespace heightstack
