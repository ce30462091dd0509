#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "app/cli/console.hpp"
#include "app/export/project.hpp"
#include "app/stack/settings.hpp"
#include "app/terrain/describe.hpp"

namespace heightstack {
namespace {

void writeStack(const Options& options) {
  if (options.exporting != OutputSettings{} || options.share)
    throw UsageError("a stack file takes no options for exporting; give them under an [[output]] in it");
  Project project = Project::open(options.inputs, options.resources);
  const Inspection inspection = project.saveAsNew(options.output, ProgressLine(options).progress());
  noteAssumptions(options, project.stack(), inspection.plan, inspection.notes);
  Json json = jsonOf(inspection.plan);
  json["outputs"] = Json::array({options.output.string()});
  json["notes"] = inspection.notes;
  if (options.json) return printJson(json);
  printLine(fmt::format("{}: {}, {}", options.output.string(), counted(project.stack().layers.size(), "layer"),
                        describeGrid(inspection.plan.grid)));
}

/// Returns the output that -o names, or else the stack file's outputs. Typed options override their keys.
std::vector<OutputSettings> outputsOf(const Options& options, const Stack& stack) {
  std::vector<OutputSettings> outputs = stack.outputs;
  if (!options.output.empty()) outputs.assign(1, {options.output});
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

/// Returns the keys of the first output, any keys that only later outputs have, and the files of all.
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
  if (isStackFileName(options.output)) return writeStack(options);
  if (!options.output.empty()) checkSettings(outputsOf(options, {}).front());
  Project project = Project::open(options.inputs, options.resources);
  const std::vector<OutputSettings> outputs = outputsOf(options, project.stack());
  std::optional<ProgressLine> line(options);
  Exports& exports = project.startExports(outputs, options.output.empty(), options.share, line->progress());
  Terrain& terrain = project.terrain();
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
