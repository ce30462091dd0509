#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "app/cli/console.hpp"
#include "app/export/project.hpp"

namespace heightstack {

void runProbe(const Options& options) {
  Project project = Project::open(options.inputs, options.resources);
  const auto [column, row] = options.cell;
  const std::vector<float> heights = project.probe({column, row}, ProgressLine(options).progress());
  Json layers = Json::array();
  for (const std::size_t used : project.terrain().usedLayers()) {
    const std::string& name = project.stack().layers[used].name;
    const int nesting = project.terrain().plan().layers[used].role.nesting;
    const float height = heights[layers.size()];
    layers.push_back({{"name", name}, {"height_after", height}});
    if (nesting > 0) layers.back()["depth"] = nesting;
    if (!options.json)
      printLine(fmt::format("{:>14}  {:{}}{}", std::isnan(height) ? "void" : fmt::format("{:.4f} m", height), "",
                            2 * nesting, name));
  }
  if (options.json) printJson({{"column", column}, {"row", row}, {"layers", layers}});
}

}  // namespace heightstack
