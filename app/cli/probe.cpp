#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "app/cli/console.hpp"
#include "app/terrain/ambiguity.hpp"

namespace heightstack {

void runProbe(const Options& options) {
  Resources resources = options.resources;
  resources.shareOfGrid = 0;
  Terrain terrain(stackOf(options.inputs), resources, Purpose::heights, ProgressLine(options).progress());
  const auto [column, row] = options.cell;
  const Size size = terrain.grid().size;
  if (column >= size.width || row >= size.height) {
    throw UsageError(fmt::format("--at {},{} lies outside the grid, whose last cell is {},{}", column, row,
                                 size.width - 1, size.height - 1));
  }

  refuseAmbiguity(terrain, ProgressLine(options).progress());
  const std::vector<float> heights = terrain.heightsAt(column, row, ProgressLine(options).progress());
  Json layers = Json::array();
  for (std::size_t i = 0; i < terrain.stack().layers.size(); ++i) {
    if (!terrain.stack().uses(i)) continue;
    const std::string& name = terrain.stack().layers[i].name;
    const float height = heights[layers.size()];
    layers.push_back({{"name", name}, {"height_after", height}});
    if (!options.json)
      printLine(fmt::format("{:>14}  {}", std::isnan(height) ? "void" : fmt::format("{:.4f} m", height), name));
  }
  if (options.json) printJson({{"column", column}, {"row", row}, {"layers", layers}});
}

}  // namespace heightstack
