// Results go to standard output; progress and notes go to standard error.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <thread>

#include "app/cli/commands.hpp"
#include "app/support/progress.hpp"
#include "app/terrain/terrain.hpp"

namespace heightstack {

using Json = nlohmann::ordered_json;

void printLine(const std::string& line);
std::string textOf(const Json& json);
void printJson(const Json& json);
void printNote(const Options& options, const std::string& note);

/// Returns `crs`, `vertical_datum` and `transform`, which are null where they are not known.
Json jsonOf(const std::optional<Georeference>& place);
/// Returns the grid's `width`, `height` and `cell_size`, followed by the keys of its georeference.
Json jsonOf(const GridSpec& gridSpec);

/// Shows a percentage on a terminal for as long as it lives.
class ProgressLine {
 public:
  explicit ProgressLine(const Options& options);

  Progress& progress() { return progress_; }

 private:
  Progress progress_;
  std::jthread painter_;
};

/// Notes each layer's blend and range, in brief, and what may not be as it was meant.
void noteAssumptions(const Options& options, const Stack& stack, const Plan& plan,
                     const std::vector<std::string>& notes);
void noteAssumptions(const Options& options, Terrain& terrain);

}  // namespace heightstack
