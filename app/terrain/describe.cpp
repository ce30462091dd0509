#include "app/terrain/describe.hpp"

#include <fmt/core.h>

#include "app/stack/names.hpp"

namespace heightstack {

std::string describeGrid(const Grid& grid) {
  const std::string width = fmt::format("{:.5g}", grid.cellWidth);
  const std::string height = fmt::format("{:.5g}", grid.cellHeight);
  return fmt::format("{} x {}, {} m cells", grid.size.width, grid.size.height,
                     width == height ? width : width + " x " + height);
}

std::string describeFile(const RasterHeader& header) {
  return fmt::format("{}, {} x {}, {}-bit{}{}", header.format, header.size.width, header.size.height,
                     8 * bytesOf(header.type), header.type == SampleType::f32 ? " float" : "",
                     header.hasAlpha ? " with alpha" : "");
}

std::string describeUse(const Stack& stack, const Plan& plan, std::size_t layer) {
  const LayerSettings& settings = stack.layers[layer];
  const std::optional<Range>& range = plan.layers[layer].range;
  const char* unit = settings.blend == Blend::multiply ? "" : " m";
  return fmt::format("{}, {}{}", layer == 0 ? "base" : nameOf(settings.blend),
                     range ? fmt::format("{:g} to {:g}{}", range->low, range->high, unit) : "measured",
                     settings.mask ? ", masked" : "");
}

std::string describeResampling(const RasterHeader& header, const Grid& grid) {
  const bool shrunk = header.size.width > grid.size.width || header.size.height > grid.size.height;
  const bool enlarged = header.size.width < grid.size.width || header.size.height < grid.size.height;
  if (shrunk) return enlarged ? "shrunk and enlarged" : "shrunk";
  return enlarged ? "enlarged" : "none";
}

}  // namespace heightstack
