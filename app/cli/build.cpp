#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "app/cli/console.hpp"
#include "app/export/engine_sets.hpp"
#include "app/export/project.hpp"
#include "app/stack/settings.hpp"
#include "app/stack/tree.hpp"
#include "app/support/text.hpp"
#include "app/terrain/describe.hpp"

namespace heightstack {
namespace {

/// Each typed option goes to those of the engine's outputs that have a use for it.
std::vector<OutputSettings> engineOutputsOf(const Options& options, const std::filesystem::path& folder,
                                            const Stack& stack) {
  if (options.exporting.preset || options.exporting.map)
    throw UsageError("--for chooses the preset and the maps itself");
  std::vector<OutputSettings> outputs = outputsFor(options.engine.value_or(Preset{}), folder, stack);
  for (OutputSettings& output : outputs) {
    overlay(output, options.exporting);
    dropWhatDoesNotApply(output);
  }
  const OutputSettings unset;
  forEachSetting(
      [&](const SettingInfo& info, const auto& typed, const auto& none) {
        const auto takesIt = [&](const OutputSettings& output) { return isWithin(output, info.scope); };
        if (typed != none && std::ranges::none_of(outputs, takesIt))
          throw UsageError("none of this engine's files takes " + optionFor(info, none));
      },
      options.exporting, unset);
  return outputs;
}

void writeStack(const Options& options) {
  if ((options.exporting != OutputSettings{} && !options.engine) || options.share)
    throw UsageError("a stack file takes no options for exporting; give them under an [[output]] in it");
  Stack stack = stackOf(options.inputs);
  if (options.engine) {
    const std::filesystem::path folder = folderOfStackFile(options.output) / "export" / nameOf(*options.engine);
    appendOutputs(stack.outputs, engineOutputsOf(options, folder, stack));
  }
  Project project(std::move(stack), options.inputs, options.resources);
  const Inspection inspection = project.saveAsNew(options.output, ProgressLine(options).progress());
  noteAssumptions(options, project.stack(), inspection.plan, inspection.notes);
  Json json = jsonOf(inspection.plan);
  json["outputs"] = Json::array({options.output.string()});
  json["notes"] = inspection.notes;
  if (options.json) return printJson(json);
  printLine(fmt::format("{}: {}, {}", options.output.string(),
                        counted(firstMaterialIn(project.stack().layers), "layer"), describeGrid(inspection.plan.grid)));
}

/// Returns the output that -o names, or else the stack file's outputs. Typed options override their keys.
std::vector<OutputSettings> outputsOf(const Options& options, const Stack& stack) {
  const std::string extensions = exportExtensions();
  const bool namesFile = std::ranges::contains(wordsIn(extensions), extensionOf(options.output));
  if (options.engine && (options.output.empty() || (namesFile && !is_directory(options.output))))
    throw UsageError("--for needs --output, with the name of a folder");
  if (options.engine) return engineOutputsOf(options, options.output, stack);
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
  if (!report.materials.empty()) json["materials"] = report.materials;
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
  if (!options.output.empty() && !options.engine) checkSettings(outputsOf(options, {}).front());
  Project project = Project::open(options.inputs, options.resources);
  const std::vector<OutputSettings> outputs = outputsOf(options, project.stack());
  std::optional<ProgressLine> line(options);
  Exports& exports =
      project.startExports(outputs, options.output.empty() || options.engine, options.share, line->progress());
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
