#pragma once

#include <string>
#include <vector>

#include "app/support/progress.hpp"
#include "app/terrain/plan.hpp"
#include "app/terrain/resources.hpp"
#include "app/terrain/thickness.hpp"

namespace heightstack {

struct LayerFindings {
  HeightRange heights;              ///< The range of the layer by itself, in metres.
  std::size_t levels = 0;           ///< The number of greys, if it is a 16-bit image that holds only 8 bits' worth.
  std::optional<double> alignment;  ///< The metres by which aligning raises the layer.
  std::optional<Earthworks> earthworks;
};

struct Inspection {
  Plan plan;  ///< The plan, with every range settled.
  std::vector<LayerFindings> layers;
  std::vector<std::string> notes;
  GridSettings pinnedGrid;
};

/// Reads every file through, and keeps none of it. Throws FileError.
Inspection inspect(const Stack& stack, const Resources& resources, Progress& progress);

/// Adds what only compositing tells: alignments and volumes. Where that cannot be done, a note says why.
void measureLayers(Inspection& inspection, const Stack& stack, const Resources& resources, Progress& progress);

}  // namespace heightstack
