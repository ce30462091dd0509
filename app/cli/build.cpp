#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "app/cli/console.hpp"
#include "app/io/export.hpp"
#include "app/stack/names.hpp"
#include "app/terrain/describe.hpp"
#include "app/terrain/inspect.hpp"

namespace heightstack {
namespace {

void writeStack(const Options& options, Stack stack) {
  if (options.outRange) throw UsageError("a stack file takes no --out-range; give it under an [[output]] in the file");
  checkWritable(options.output);
  refuseOutputAmongInputs(options.output, options.inputs, stack);
  const Inspection inspection = inspect(stack, ProgressLine(options).progress());
  noteAssumptions(options, stack, inspection.plan, inspection.notes);
  stack.grid = inspection.pinnedGrid;
  nameTilesByFolder(stack);
  writeStackFile(stack, options.output);
  Json json = jsonOf(inspection.plan);
  json["outputs"] = Json::array({options.output.string()});
  if (options.json) return printJson(json);
  printLine(fmt::format("{}: {}, {}", options.output.string(), counted(stack.layers.size(), "layer"),
                        describeGrid(inspection.plan.grid)));
}

/// That of -o, or else the stack file's own.
std::vector<ExportSettings> exportsOf(const Options& options, const Stack& stack) {
  if (!options.output.empty()) return {{.file = options.output, .range = options.outRange}};
  if (stack.outputs.empty()) throw UsageError("--output is required, unless a stack file has an [[output]]");
  std::vector<ExportSettings> exports;
  for (const OutputSettings& output : stack.outputs) {
    create_directories(output.file.parent_path());
    const bool takesRange = outputFormatOf(output.file).type == SampleType::u16;
    exports.push_back({.file = output.file, .range = options.outRange && takesRange ? options.outRange : output.range});
  }
  return exports;
}

void report(const Options& options, const ExportSettings& settings, const ExportReport& written, const Grid& grid,
            Json& json) {
  for (const std::string& note : written.notes) printNote(options, "note: " + note);
  json.update(
      {{"min_height", written.heights.low}, {"max_height", written.heights.high}, {"voids", written.heights.voids}});
  json["outputs"].push_back(settings.file.string());
  if (written.sidecar) json["sidecar"] = written.sidecar->string();
  if (written.range) json["out_range"] = {written.range->low, written.range->high};
  if (options.json) return;
  const std::string greys =
      written.range ? fmt::format(", greys over {:g} to {:g} m", written.range->low, written.range->high) : "";
  printLine(fmt::format("{}: {}, heights {:g} to {:g} m{}", settings.file.string(), describeGrid(grid),
                        written.heights.low, written.heights.high, greys));
}

}  // namespace

void runBuild(const Options& options) {
  if (!options.output.empty() && !isStackFileName(options.output)) checkExport({options.output, options.outRange});
  Stack stack = stackOf(options.inputs);
  if (isStackFileName(options.output)) return writeStack(options, std::move(stack));
  std::vector<ExportSettings> exports = exportsOf(options, stack);
  for (const ExportSettings& settings : exports) {
    checkExport(settings);
    refuseOutputAmongInputs(settings.file, options.inputs, stack);
  }

  std::optional<ProgressLine> line(options);
  Terrain terrain(std::move(stack), options.resources, Purpose::heights, line->progress());
  Json json = jsonOf(terrain.plan());
  json.update({{"device", nameOf(terrain.backend().device())}, {"layout", nameOf(terrain.stack().layout)}});
  for (ExportSettings& settings : exports) {
    if (!line) line.emplace(options);
    if (!terrain.usedLayers().empty()) settings.preferredRange = terrain.plan().layers[terrain.usedLayers()[0]].range;
    Exporter exporter(settings, terrain.grid(), terrain.plan().place);
    terrain.buildHeights(exporter, line->progress());
    line.reset();
    if (&settings == exports.data()) noteAssumptions(options, terrain);
    report(options, settings, exporter.finish(), terrain.grid(), json);
  }
  const std::vector<std::optional<double>> shifts = terrain.alignments();
  for (std::size_t i = 0; i < shifts.size(); ++i) {
    if (!shifts[i]) continue;
    json["aligned"].push_back({{"name", terrain.stack().layers[i].name}, {"median_offset", 0 - shifts[i].value_or(0)}});
  }
  if (options.json) printJson(json);
}

}  // namespace heightstack
