// The commands. Each throws UsageError for a wrong call, and any other exception for a failure.
#pragma once

#include <array>
#include <filesystem>
#include <optional>

#include "app/export/output_plan.hpp"
#include "app/io/inputs.hpp"
#include "app/stack/view.hpp"
#include "app/terrain/resources.hpp"

namespace heightstack {

/// The values of all command-line options.
struct Options {
  Inputs inputs;
  Resources resources;
  std::optional<int> threads;
  bool json = false;
  bool quiet = false;

  std::filesystem::path output;
  OutputSettings exporting;  ///< The output's settings, except for its file.
  std::optional<Share> share;
  std::optional<Preset> engine;  ///< If set, the output is a folder for all that this engine needs.

  std::array<int, 2> cell{};  ///< The cell's column and row.
};

using Command = void (*)(const Options&);

void runView(const Options& options);
void runBuild(const Options& options);
void runRender(const Options& typed);
void runInfo(const Options& options);
void runProbe(const Options& options);
void runBench(const Options& options);
void runDoctor(const Options& options);

}  // namespace heightstack
