#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "app/cli/console.hpp"
#include "app/export/project.hpp"
#include "app/gis/ground.hpp"
#include "app/raster/units.hpp"
#include "app/stack/names.hpp"
#include "app/terrain/describe.hpp"

namespace heightstack {
namespace {

std::optional<std::string> levelsNote(const LayerFindings& findings) {
  if (findings.levels == 0) return std::nullopt;
  return fmt::format("it is 16-bit, but holds only 8 bits of levels ({}), so its slopes are terraced", findings.levels);
}

const char* kindOf(const LayerSettings& settings, const LayerPlan& plan) {
  if (settings.noise() != nullptr) return "noise";
  if (settings.constant() != nullptr) return "constant";
  if (settings.filter() != nullptr) return "filter";
  if (settings.group() != nullptr) return "group";
  if (settings.shape() != nullptr) return "shape";
  if (settings.paint() != nullptr) return "paint";
  return plan.range ? "image" : "measured";
}

std::string unitOf(const LayerSettings& settings, const LayerPlan& plan) {
  return settings.unit && !plan.range ? std::string(nameOf(*settings.unit)) : plan.header().unit.name;
}

Json jsonOfLayer(const Stack& stack, const Inspection& inspection, std::size_t index) {
  const LayerSettings& settings = stack.layers[index];
  const LayerPlan& plan = inspection.plan.layers[index];
  const RasterHeader& header = plan.header();
  const LayerFindings& findings = inspection.layers[index];
  const auto ofFile = [&](const Json& value) { return plan.heights ? value : Json(); };
  Json json{{"name", settings.name},
            {"file", settings.file() != nullptr ? Json(settings.file()->path.string()) : Json()},
            {"tiles", plan.heights ? plan.heights->tiles.size() : 0},
            {"format", ofFile(header.format)},
            {"width", ofFile(header.size.width)},
            {"height", ofFile(header.size.height)},
            {"sample_type", ofFile(nameOf(header.type))},
            {"kind", kindOf(settings, plan)},
            {"range", plan.range ? Json{plan.range->low, plan.range->high} : Json()},
            {"min_height", findings.heights.low},
            {"max_height", findings.heights.high},
            {"voids", findings.heights.voids},
            {"blend", settings.group() != nullptr && settings.reshapesGround() ? Json() : Json(nameOf(settings.blend))},
            {"depth", settings.depth},
            {"resampling", describeResampling(settings, plan, inspection.plan)},
            {"used", plan.role.isUsed},
            {"notes", header.assumptions}};
  json.update(jsonOf(header.georeference));
  if (settings.filter() != nullptr) json["filter"] = nameOf(*settings.filter());
  if (settings.shape() != nullptr) json["shape"] = nameOf(settings.shape()->type);
  for (const MaskSettings& mask : settings.masks) {
    if (mask.file) json.emplace("mask", mask.file->path.string());
  }
  if (const std::string unit = unitOf(settings, plan); !unit.empty()) json["unit"] = unit;
  if (findings.alignment) json["median_offset"] = 0 - *findings.alignment;
  json["volume_added"] = findings.earthworks ? Json(findings.earthworks->added) : Json();
  json["volume_removed"] = findings.earthworks ? Json(findings.earthworks->removed) : Json();
  if (!plan.problem.empty()) json["notes"].push_back(plan.problem);
  if (const std::optional<std::string> note = levelsNote(findings)) json["notes"].push_back(*note);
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
  const std::optional<std::size_t> group = parentOf(stack.layers, index);
  printLine(fmt::format("{}. {}{}{}", index + 1, settings.name, group ? ", in " + stack.layers[*group].name : "",
                        plan.role.isUsed ? "" : " (not used)"));
  if (!plan.problem.empty()) return printFact("problem", plan.problem);
  if (plan.heights)
    printFact("file", fmt::format("{} ({})", plan.heights->path.string(), describeSource(*plan.heights)));
  for (const auto& mask : plan.masks)
    printFact("mask", fmt::format("{} ({})", mask->path.string(), describeSource(*mask)));
  const char* origin = header.range ? " (from its sidecar)" : " (assumed; --range sets it)";
  printFact("use", describeUse(stack, inspection.plan, index) + (plan.range && !settings.range ? origin : ""));
  if (const std::optional<Frame>& frame = plan.frame; frame && !settings.scatter) {
    printFact("place", fmt::format("{:g} x {:g} m about {:g}, {:g}, turned {:g} degrees", frame->width, frame->length,
                                   frame->x, frame->y, frame->rotate));
  }
  if (const auto& earthworks = inspection.layers[index].earthworks) {
    const bool isChange = settings.blend == Blend::difference && !plan.role.isBase;
    printFact("volume", fmt::format("{} {}, {} {}", isChange ? "gained" : "adds", describeVolume(earthworks->added),
                                    isChange ? "lost" : "removes", describeVolume(earthworks->removed)));
  }
  if (!plan.heights) return;
  const std::string unit = std::abs(plan.toMetres) == 1 ? "" : ", converted from " + unitOf(settings, plan);
  printFact("heights", heights.empty() ? "none" : fmt::format("{:g} to {:g} m{}", heights.low, heights.high, unit));
  printFact("voids", heights.voids > 0 ? std::to_string(heights.voids) : "none");
  if (header.georeference) printPlace(*header.georeference, header.size);
  printFact("resampling", describeResampling(settings, plan, inspection.plan));
  if (const std::optional<std::string> note = levelsNote(inspection.layers[index])) printFact("note", *note);
}

}  // namespace

void runInfo(const Options& options) {
  const Project project = Project::open(options.inputs, options.resources);
  const Stack& stack = project.stack();
  const Inspection inspection = project.inspect(ProgressLine(options).progress());
  const std::size_t count = firstMaterialIn(stack.layers);
  if (options.json) {
    Json json = jsonOf(inspection.plan);
    json["notes"] = inspection.notes;
    for (std::size_t i = 0; i < count; ++i) json["layers"].push_back(jsonOfLayer(stack, inspection, i));
    for (std::size_t i = count; i < stack.layers.size(); ++i)
      json["materials"].push_back({{"name", stack.layers[i].name}, {"used", inspection.plan.layers[i].role.isUsed}});
    printJson(json);
    return;
  }
  for (std::size_t i = 0; i < stack.layers.size(); ++i) printLayer(stack, inspection, i);
  const Grid& grid = inspection.plan.grid;
  printLine("");
  printLine(fmt::format("Result: {}, {:g} x {:g} m", describeGrid(grid), grid.eastWest(), grid.northSouth()));
  if (inspection.plan.place) printPlace(*inspection.plan.place, grid.size);
  for (const std::string& note : inspection.notes) printLine("Note: " + note);
}

}  // namespace heightstack
