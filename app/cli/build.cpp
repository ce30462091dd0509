#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "app/cli/console.hpp"
#include "app/export/exports.hpp"
#include "app/export/input_guard.hpp"
#include "app/stack/settings.hpp"
#include "app/support/input_file.hpp"
#include "app/terrain/ambiguity.hpp"
#include "app/terrain/describe.hpp"
#include "app/terrain/inspect.hpp"

namespace heightstack {
namespace {

void writeStack(const Options& options, Stack stack) {
  if (options.exporting != OutputSettings{} || options.share)
    throw UsageError("a stack file takes no options for exporting; give them under an [[output]] in it");
  checkWritable(options.output);
  refuseOutputsAmongInputs({&options.output, 1}, options.inputs, stack);
  const Inspection inspection = inspect(stack, options.resources, ProgressLine(options).progress());
  {
    ProgressLine line(options);
    Terrain terrain(stack, options.resources, Purpose::heights, line.progress());
    refuseAmbiguity(terrain, line.progress());
  }
  noteAssumptions(options, stack, inspection.plan, inspection.notes);
  stack.grid = inspection.pinnedGrid;
  nameTilesByFolder(stack);
  // It may hold days of work, which its layers' files cannot give back.
  const std::string text = stackFileText(stack, options.output);
  if (exists(options.output) && !is_empty(options.output) && InputFile(options.output).head(text.size() + 1) != text)
    throw FileError(options.output, "it holds another stack; delete it first, or choose another name");
  writeStackFile(stack, options.output);
  Json json = jsonOf(inspection.plan);
  json["outputs"] = Json::array({options.output.string()});
  json["notes"] = inspection.notes;
  if (options.json) return printJson(json);
  printLine(fmt::format("{}: {}, {}", options.output.string(), counted(stack.layers.size(), "layer"),
                        describeGrid(inspection.plan.grid)));
}

/// That of -o, or else the stack file's own. Typed options beat their keys.
std::vector<OutputSettings> outputsOf(const Options& options, const Stack& stack) {
  std::vector<OutputSettings> outputs =
      options.output.empty() ? stack.outputs : std::vector{OutputSettings{options.output}};
  if (outputs.empty()) throw UsageError("--output is required, unless a stack file has an [[output]]");
  for (OutputSettings& output : outputs) {
    if (output.written.trivia) checkSettings(output);
    overlay(output, options.exporting);
    output.written = {};  // Any mistake that is left lies with the options.
  }
  return outputs;
}

Json jsonOfExport(const ExportReport& report) {
  Json json = jsonOf(GridSpec{report.grid, report.place});
  json.update(
      {{"min_height", report.heights.low}, {"max_height", report.heights.high}, {"voids", report.heights.voids}});
  json["outputs"] = Json::array();
  for (const std::filesystem::path& file : report.files) json["outputs"].push_back(file.string());
  if (report.sidecar) json["sidecar"] = report.sidecar->string();
  if (report.vrt) json["vrt"] = report.vrt->string();
  if (report.range) json["out_range"] = {report.range->low, report.range->high};
  if (report.engine) json[report.engine->name] = jsonOf(*report.engine);
  if (report.mesh)
    json.update(
        {{"vertices", report.mesh->vertices}, {"triangles", report.mesh->triangles}, {"error", report.mesh->error}});
  return json;
}

/// The keys of the first output, any that only later ones have, and the files of all.
Json jsonOfBuild(const std::vector<ExportReport>& reports, Terrain& terrain) {
  Json json = Json::object();
  Json files = Json::array();
  for (const ExportReport& report : reports) {
    const Json own = jsonOfExport(report);
    json.insert(own.begin(), own.end());
    files.insert(files.end(), own["outputs"].begin(), own["outputs"].end());
    if (reports.size() > 1) json["exports"].push_back(own);
  }
  json.update(
      {{"outputs", files}, {"device", nameOf(terrain.backend().device())}, {"layout", nameOf(terrain.stack().layout)}});
  json["notes"] = terrain.notes();
  for (const ExportReport& report : reports) {
    for (const std::string& note : report.notes) json["notes"].push_back(note);
  }
  const std::vector<Alignment> alignments = terrain.alignments();
  for (std::size_t i = 0; i < alignments.size(); ++i) {
    if (const std::optional<double> shift = alignments[i].shift)
      json["aligned"].push_back({{"name", terrain.stack().layers[i].name}, {"median_offset", 0 - *shift}});
  }
  return json;
}

}  // namespace

void runBuild(const Options& options) {
  if (isStackFileName(options.output)) return writeStack(options, stackOf(options.inputs));
  if (!options.output.empty()) checkSettings(outputsOf(options, {}).front());
  Stack stack = stackOf(options.inputs);
  const std::vector<OutputSettings> outputs = outputsOf(options, stack);
  prepareOutputs(outputs, options.inputs, stack, options.output.empty(), options.share);

  std::optional<ProgressLine> line(options);
  Resources resources = options.resources;
  resources.shareOfGrid = 1.0 / options.share.value_or(Share{}).count;
  Terrain terrain(std::move(stack), resources, Purpose::heights, line->progress());
  refuseAmbiguity(terrain, line->progress());
  Exports exports(terrain, options.share);
  std::vector<ExportReport> reports;
  for (const OutputSettings& output : outputs) {
    if (!line) line.emplace(options);
    reports.push_back(exports.write(output, &output == &outputs.back(), line->progress()));
    line.reset();
    if (reports.size() == 1 && !reports[0].files.empty()) noteAssumptions(options, terrain);
    for (const std::string& note : reports.back().notes) printNote(options, "note: " + note);
    if (!options.json) fmt::print("{}\n", describeExport(reports.back()));
  }
  if (options.json) printJson(jsonOfBuild(reports, terrain));
}

}  // namespace heightstack
