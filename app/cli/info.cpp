#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/cli/console.hpp"
#include "app/stack/names.hpp"
#include "app/terrain/describe.hpp"
#include "app/terrain/inspect.hpp"

namespace heightstack {
namespace {

Json jsonOfLayer(const Stack& stack, const Inspection& inspection, std::size_t index) {
  const LayerSettings& settings = stack.layers[index];
  const LayerPlan& plan = inspection.plan.layers[index];
  const HeightRange& heights = inspection.heights[index];
  Json json{{"name", settings.name},
            {"file", settings.file.string()},
            {"format", plan.header.format},
            {"width", plan.header.size.width},
            {"height", plan.header.size.height},
            {"sample_type", nameOf(plan.header.type)},
            {"kind", plan.range ? "image" : "measured"},
            {"range", plan.range ? Json{plan.range->low, plan.range->high} : Json()},
            {"min_height", heights.low},
            {"max_height", heights.high},
            {"voids", heights.voids},
            {"blend", nameOf(settings.blend)},
            {"resampling", describeResampling(plan.header, inspection.plan.grid)},
            {"used", stack.uses(index)}};
  if (settings.mask) json["mask"] = settings.mask->string();
  return json;
}

void printLayer(const Stack& stack, const Inspection& inspection, std::size_t index) {
  const LayerSettings& settings = stack.layers[index];
  const LayerPlan& plan = inspection.plan.layers[index];
  const HeightRange& heights = inspection.heights[index];
  const auto fact = [](std::string_view name, const std::string& value) {
    printLine(fmt::format("   {:<11}{}", name, value));
  };
  printLine(fmt::format("{}. {}{}", index + 1, settings.name, stack.uses(index) ? "" : " (not used)"));
  fact("file", fmt::format("{} ({})", settings.file.string(), describeFile(plan.header)));
  if (settings.mask && plan.mask)
    fact("mask", fmt::format("{} ({})", settings.mask->string(), describeFile(*plan.mask)));
  const char* origin = plan.header.range ? " (from its sidecar)" : " (assumed; --range sets it)";
  fact("use", describeUse(stack, inspection.plan, index) + (plan.range && !settings.range ? origin : ""));
  fact("heights", heights.empty() ? "none" : fmt::format("{:g} to {:g} m", heights.low, heights.high));
  if (heights.voids > 0) fact("voids", std::to_string(heights.voids));
  if (plan.header.size != inspection.plan.grid.size)
    fact("resampling", describeResampling(plan.header, inspection.plan.grid));
}

}  // namespace

void runInfo(const Options& options) {
  const Stack stack = stackOf(options.inputs);
  const Inspection inspection = inspect(stack, ProgressLine(options).progress());
  if (options.json) {
    Json json = jsonOf(inspection.plan.grid);
    for (std::size_t i = 0; i < stack.layers.size(); ++i) json["layers"].push_back(jsonOfLayer(stack, inspection, i));
    printJson(json);
    return;
  }
  for (std::size_t i = 0; i < stack.layers.size(); ++i) printLayer(stack, inspection, i);
  const Grid& grid = inspection.plan.grid;
  printLine(fmt::format("\nResult: {}, {:g} x {:g} m", describeGrid(grid), grid.cellWidth * (grid.size.width - 1),
                        grid.cellHeight * (grid.size.height - 1)));
}

}  // namespace heightstack
