#include <fmt/core.h>

#include <cstdio>
#include <nlohmann/json.hpp>

#include "app/cli/console.hpp"
#include "app/stack/names.hpp"
#include "app/terrain/budget.hpp"
#include "app/terrain/speed.hpp"

namespace heightstack {
namespace {

std::vector<SpeedCase> casesFor(const StackOptions& asked, Device device) {
  const int side = device == Device::cuda ? 8192 : 4096;
  const std::vector<std::size_t> counts =
      asked.layerLimit ? std::vector<std::size_t>(1, *asked.layerLimit) : std::vector<std::size_t>{4, 16, 64};
  std::vector<SpeedCase> cases;
  for (const SampleType type : {SampleType::u16, SampleType::f32}) {
    for (const std::size_t layers : counts) {
      for (const auto& [name, layout] : layoutNames)
        cases.push_back({asked.grid.size.value_or(Size{side, side}), layers, type, layout});
    }
  }
  return cases;
}

}  // namespace

void runBench(const Options& options) {
  constexpr int mostLayers = 1'000'000;
  if (options.inputs.stackDefaults.layerLimit > mostLayers)
    throw UsageError(fmt::format("bench takes at most {} layers", mostLayers));
  const auto [backend, fallbackReason] = chooseBackend(options.resources, {.purpose = Purpose::editing});
  if (!fallbackReason.empty()) printNote(options, "note: timing the CPU, since " + fallbackReason);
  const std::vector<SpeedCase> cases = casesFor(options.inputs.stackDefaults, backend->device());
  const Size size = cases.front().size;
  if (!options.json) {
    printLine(fmt::format("buildTerrain into float6 vertices, {} x {}, on {}", size.width, size.height,
                          backend->description()));
    printLine("samples  layers  layout        ms     GB/s  copy GB/s  of floor");
  }

  Json results = Json::array();
  for (const SpeedCase& test : cases) {
    if (const std::size_t needed = test.bytesNeeded(backend->device());
        needed > budgetOn(*backend, options.resources)) {
      printNote(options, fmt::format("note: left out {} {} layers as {}, which need {}", test.layers, nameOf(test.type),
                                     nameOf(test.layout), describeBytes(needed)));
      continue;
    }
    const Speed speed = measureSpeed(*backend, test);
    const double rate = static_cast<double>(test.bytesMoved()) / speed.seconds;
    results.push_back({{"sample_type", nameOf(test.type)},
                       {"layers", test.layers},
                       {"layout", nameOf(test.layout)},
                       {"milliseconds", 1000 * speed.seconds},
                       {"gb_per_second", rate / 1e9},
                       {"copy_gb_per_second", speed.bandwidth / 1e9},
                       {"share_of_floor", rate / speed.bandwidth}});
    if (options.json) continue;
    printLine(fmt::format("{:<7} {:>7}  {:<6} {:>9.3f} {:>8.1f} {:>10.1f} {:>8.1f}%", nameOf(test.type), test.layers,
                          nameOf(test.layout), 1000 * speed.seconds, rate / 1e9, speed.bandwidth / 1e9,
                          100 * rate / speed.bandwidth));
    std::fflush(stdout);
  }
  if (results.empty()) throw OutOfMemory("no case fits in memory; try a smaller --size or fewer --layers");
  if (!options.json) return;
  printJson({{"device", nameOf(backend->device())},
             {"processor", backend->description()},
             {"width", size.width},
             {"height", size.height},
             {"results", results}});
}

}  // namespace heightstack
