// How a stack's files are understood, and the grid that follows from them.
#pragma once

#include <optional>
#include <vector>

#include "app/raster/reader.hpp"
#include "app/raster/survey.hpp"
#include "app/stack/stack.hpp"

namespace heightstack {

struct LayerPlan {
  RasterHeader header;
  std::optional<RasterHeader> mask;
  /// The metres of black and white, for a layer that turns out to be an image. Set by settleRange.
  std::optional<Range> range;
};

struct Plan {
  Grid grid;
  std::vector<LayerPlan> layers;  ///< One for each layer of the stack.
};

/// Reads headers only. Throws FileError.
Plan planOf(const Stack& stack);

/// Decides a layer's range once its samples have been seen. The base comes first.
void settleRange(Plan& plan, const Stack& stack, std::size_t layer, const Survey& survey);

/// What a settled layer's samples mean in metres.
SampleMeaning meaningOf(const LayerPlan& layer);

}  // namespace heightstack
