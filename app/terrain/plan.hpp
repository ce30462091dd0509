// How a stack's files are understood, and the grid that follows from them.
#pragma once

#include <optional>
#include <vector>

#include "app/io/source.hpp"
#include "app/raster/survey.hpp"
#include "app/stack/stack.hpp"

namespace heightstack {

struct LayerPlan {
  SourcePlan heights;
  std::optional<SourcePlan> mask;
  /// The metres of black and white, for a layer that turns out to be an image. Set by settleRange.
  std::optional<Range> range;

  const RasterHeader& header() const { return heights.header; }
};

struct Plan {
  Grid grid;
  std::optional<Georeference> place;  ///< North up. Unset unless the base is georeferenced.
  std::vector<LayerPlan> layers;      ///< One for each layer of the stack.
};

/// Reads headers only. Throws FileError, or UsageError where the grid's settings do not fit the files.
Plan planOf(const Stack& stack);

/// Decides a layer's range once its samples have been seen. The base comes first.
void settleRange(Plan& plan, const Stack& stack, std::size_t layer, const Survey& survey);

/// What samples mean in metres that come from a settled layer with this header.
SampleMeaning meaningOf(const LayerPlan& layer, const RasterHeader& header);

/// A survey of a settled layer, in metres.
HeightRange heightsOf(const LayerPlan& layer, const Survey& survey);

/// Source cells across one of the grid's, along each of the source's axes, near the middle of the ground they share.
Point spanOf(const RasterHeader& source, const Plan& plan);

}  // namespace heightstack
