#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "app/cli/console.hpp"
#include "app/io/export.hpp"
#include "app/stack/names.hpp"
#include "app/terrain/describe.hpp"

namespace heightstack {

void runBuild(const Options& options) {
  ExportSettings settings{.file = options.output, .range = options.outRange};
  checkExport(settings);
  Stack stack = stackOf(options.inputs);
  refuseOutputAmongInputs(options.output, options.inputs, stack);

  std::optional<ProgressLine> line(options);
  Terrain terrain(std::move(stack), options.resources, Purpose::heights, line->progress());
  settings.preferredRange = terrain.plan().layers.front().range;
  Exporter exporter(settings, terrain.grid(), terrain.plan().place);
  terrain.buildHeights(exporter, line->progress());
  line.reset();
  noteAssumptions(options, terrain);
  const ExportReport report = exporter.finish();
  for (const std::string& note : report.notes) printNote(options, "note: " + note);

  if (!options.json) {
    const std::string greys =
        report.range ? fmt::format(", greys over {:g} to {:g} m", report.range->low, report.range->high) : "";
    printLine(fmt::format("{}: {}, heights {:g} to {:g} m{}", options.output.string(), describeGrid(terrain.grid()),
                          report.heights.low, report.heights.high, greys));
    return;
  }
  Json json = jsonOf(terrain.plan());
  json.update({{"min_height", report.heights.low},
               {"max_height", report.heights.high},
               {"voids", report.heights.voids},
               {"device", nameOf(terrain.backend().device())},
               {"layout", nameOf(terrain.stack().layout)},
               {"outputs", Json::array({options.output.string()})}});
  if (report.sidecar) json["sidecar"] = report.sidecar->string();
  if (report.range) json["out_range"] = {report.range->low, report.range->high};
  printJson(json);
}

}  // namespace heightstack
