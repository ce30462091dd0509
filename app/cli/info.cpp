#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/cli/console.hpp"
#include "app/gis/ground.hpp"
#include "app/raster/units.hpp"
#include "app/stack/names.hpp"
#include "app/terrain/describe.hpp"
#include "app/terrain/inspect.hpp"

namespace heightstack {
namespace {

std::optional<std::string> levelsNote(const LayerFindings& findings) {
  if (findings.levels == 0) return std::nullopt;
  return fmt::format("it is 16-bit, but holds only 8 bits of levels ({}), so its slopes are terraced", findings.levels);
}

Json jsonOfLayer(const Stack& stack, const Inspection& inspection, std::size_t index) {
  const LayerSettings& settings = stack.layers[index];
  const LayerPlan& plan = inspection.plan.layers[index];
  const RasterHeader& header = plan.header();
  const HeightRange& heights = inspection.layers[index].heights;
  Json json{{"name", settings.name},
            {"file", settings.source.path.string()},
            {"tiles", plan.heights.tiles.size()},
            {"format", header.format},
            {"width", header.size.width},
            {"height", header.size.height},
            {"sample_type", nameOf(header.type)},
            {"kind", plan.range ? "image" : "measured"},
            {"range", plan.range ? Json{plan.range->low, plan.range->high} : Json()},
            {"min_height", heights.low},
            {"max_height", heights.high},
            {"voids", heights.voids},
            {"blend", nameOf(settings.blend)},
            {"resampling", describeResampling(header, inspection.plan)},
            {"used", stack.uses(index)},
            {"notes", header.assumptions}};
  json.update(jsonOf(header.georeference));
  if (settings.mask) json["mask"] = settings.mask->path.string();
  if (!header.unit.empty()) json["unit"] = header.unit;
  if (const std::optional<std::string> note = levelsNote(inspection.layers[index])) json["notes"].push_back(*note);
  return json;
}

void printFact(std::string_view name, const std::string& value) { printLine(fmt::format("   {:<11}{}", name, value)); }

void printPlace(const Georeference& place, Size size) {
  const Point cell = groundCellSize(place, size);
  Box box;
  for (const double x : {0, size.width}) {
    for (const double y : {0, size.height}) box.include(place.transform({x, y}));
  }
  printFact("CRS", place.crs.known() ? place.crs.name : "not stated");
  printFact("datum", place.crs.verticalDatum.empty() ? "not stated" : place.crs.verticalDatum);
  printFact("bounds", fmt::format("{:.10g},{:.10g},{:.10g},{:.10g}", box.low.x, box.low.y, box.high.x, box.high.y));
  printFact("cells", fmt::format("{:.5g} x {:.5g} m", cell.x, cell.y));
}

void printLayer(const Stack& stack, const Inspection& inspection, std::size_t index) {
  const LayerSettings& settings = stack.layers[index];
  const LayerPlan& plan = inspection.plan.layers[index];
  const RasterHeader& header = plan.header();
  const HeightRange& heights = inspection.layers[index].heights;
  printLine(fmt::format("{}. {}{}", index + 1, settings.name, stack.uses(index) ? "" : " (not used)"));
  printFact("file", fmt::format("{} ({})", settings.source.path.string(), describeSource(plan.heights)));
  if (plan.mask) printFact("mask", fmt::format("{} ({})", plan.mask->path.string(), describeSource(*plan.mask)));
  const char* origin = header.range ? " (from its sidecar)" : " (assumed; --range sets it)";
  printFact("use", describeUse(stack, inspection.plan, index) + (plan.range && !settings.range ? origin : ""));
  const std::string unit = metresIn(header.unit).value_or(1) == 1 ? "" : ", converted from " + header.unit;
  printFact("heights", heights.empty() ? "none" : fmt::format("{:g} to {:g} m{}", heights.low, heights.high, unit));
  printFact("voids", heights.voids > 0 ? std::to_string(heights.voids) : "none");
  if (header.georeference) printPlace(*header.georeference, header.size);
  printFact("resampling", describeResampling(header, inspection.plan));
  if (const std::optional<std::string> note = levelsNote(inspection.layers[index])) printFact("note", *note);
}

}  // namespace

void runInfo(const Options& options) {
  const Stack stack = stackOf(options.inputs);
  const Inspection inspection = inspect(stack, ProgressLine(options).progress());
  if (options.json) {
    Json json = jsonOf(inspection.plan);
    json["notes"] = inspection.notes;
    for (std::size_t i = 0; i < stack.layers.size(); ++i) json["layers"].push_back(jsonOfLayer(stack, inspection, i));
    printJson(json);
    return;
  }
  for (std::size_t i = 0; i < stack.layers.size(); ++i) printLayer(stack, inspection, i);
  const Grid& grid = inspection.plan.grid;
  printLine(fmt::format("\nResult: {}, {:g} x {:g} m", describeGrid(grid), grid.cellWidth * (grid.size.width - 1),
                        grid.cellHeight * (grid.size.height - 1)));
  if (inspection.plan.place) printPlace(*inspection.plan.place, grid.size);
  for (const std::string& note : inspection.notes) printLine("Note: " + note);
}

}  // namespace heightstack
