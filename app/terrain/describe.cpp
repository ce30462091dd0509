#include "app/terrain/describe.hpp"

#include <fmt/core.h>

#include "app/gis/reproject.hpp"
#include "app/stack/names.hpp"

namespace heightstack {

std::string describeGrid(const Grid& grid) {
  const std::string width = fmt::format("{:.5g}", grid.cellWidth);
  const std::string height = fmt::format("{:.5g}", grid.cellHeight);
  return fmt::format("{} x {}, {} m cells", grid.size.width, grid.size.height,
                     width == height ? width : width + " x " + height);
}

std::string describeSource(const SourcePlan& source) {
  const RasterHeader& file = source.tiles.front().header;
  const std::string depth =
      fmt::format("{}-bit{}", 8 * bytesOf(file.type), file.type == SampleType::f32 ? " float" : "");
  return fmt::format("{}{}, {} x {}, {}{}",
                     source.tiles.size() > 1 ? fmt::format("{} tiles of ", source.tiles.size()) : "", file.format,
                     source.header.size.width, source.header.size.height, file.depth.empty() ? depth : file.depth,
                     file.hasAlpha ? " with alpha" : "");
}

std::string describeUse(const Stack& stack, const Plan& plan, std::size_t layer) {
  const LayerSettings& settings = stack.layers[layer];
  const std::optional<Range>& range = plan.layers[layer].range;
  const char* unit = settings.blend == Blend::multiply ? "" : " m";
  const std::size_t tiles = plan.layers[layer].heights.tiles.size();
  return fmt::format("{}, {}{}{}", layer == 0 ? "base" : nameOf(settings.blend),
                     range ? fmt::format("{:g} to {:g}{}", range->low, range->high, unit) : "measured",
                     tiles > 1 ? fmt::format(", {} tiles", tiles) : "", settings.mask ? ", masked" : "");
}

std::string describeResampling(const RasterHeader& header, const Plan& plan) {
  if (plan.place && header.georeference) {
    if (alignedPlace(*plan.place, *header.georeference, header.size)) return "none";
    const Point span = spanOf(header, plan);
    return std::max(span.x, span.y) > shrinkingFrom ? "warped, averaged" : "warped, cubic";
  }
  const Grid& grid = plan.grid;
  const bool shrunk = header.size.width > grid.size.width || header.size.height > grid.size.height;
  const bool enlarged = header.size.width < grid.size.width || header.size.height < grid.size.height;
  if (shrunk) return enlarged ? "shrunk and enlarged" : "shrunk";
  return enlarged ? "enlarged" : "none";
}

}  // namespace heightstack
