#include "app/cli/console.hpp"

#include <fmt/core.h>

#include <condition_variable>
#include <mutex>
#include <nlohmann/json.hpp>

#include "app/support/system.hpp"
#include "app/support/text.hpp"
#include "app/support/wording.hpp"
#include "app/terrain/describe.hpp"

namespace heightstack {

void printLine(const std::string& line) { fmt::print("{}\n", printable(wordedAsOptions(line))); }

std::string textOf(const Json& json) {
  return wordedAsOptions(json.dump(2, ' ', false, Json::error_handler_t::replace));
}

void printJson(const Json& json) { fmt::print("{}\n", textOf(json)); }

void printNote(const Options& options, const std::string& note) {
  if (!options.quiet) fmt::print(stderr, "{}\n", printable(wordedAsOptions(note)));
}

Json jsonOf(const std::optional<Georeference>& place) {
  const auto orNull = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  const Crs crs = place ? place->crs : Crs{};
  return {{"crs", orNull(crs.name)},
          {"vertical_datum", orNull(crs.verticalDatum)},
          {"transform", place ? Json(place->transform.terms) : Json()}};
}

Json jsonOf(const GridSpec& gridSpec) {
  const Grid& grid = gridSpec.grid;
  Json json{{"width", grid.size.width}, {"height", grid.size.height}, {"cell_size", {grid.cellWidth, grid.cellHeight}}};
  json.update(jsonOf(gridSpec.place));
  return json;
}

ProgressLine::ProgressLine(const Options& options) {
  if (options.quiet || !isTerminal(stderr)) return;
  painter_ = std::jthread([this](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any timer;
    while (!timer.wait_for(lock, stop, std::chrono::milliseconds(150), [&] { return stop.stop_requested(); })) {
      std::fprintf(stderr, "\rworking %3.0f%%", 100 * progress_.fraction());
    }
    std::fputs("\r            \r", stderr);
  });
}

void noteAssumptions(const Options& options, const Stack& stack, const Plan& plan,
                     const std::vector<std::string>& notes) {
  for (std::size_t first = 0, end = 1; first < stack.layers.size(); first = end++) {
    if (!plan.layers[first].role.isUsed) continue;
    const std::string use = describeUse(stack, plan, first);
    while (end < stack.layers.size() && plan.layers[end].role.isUsed && describeUse(stack, plan, end) == use) ++end;
    std::string names = stack.layers[first].name;
    if (end - first == 2) names += ", " + stack.layers[end - 1].name;
    if (end - first > 2)
      names += fmt::format(" to {} ({}{})", stack.layers[end - 1].name, end - first,
                           stack.layers[first].isMaterial() ? "" : " layers");
    printNote(options, fmt::format("{}: {}", names, use));
  }
  for (const std::string& note : notes) printNote(options, "note: " + note);
}

void noteAssumptions(const Options& options, Terrain& terrain) {
  noteAssumptions(options, terrain.stack(), terrain.plan(), terrain.notes());
}

}  // namespace heightstack
