// Edits the stack's outputs, and writes them in the background.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "app/export/report.hpp"
#include "app/ui/editor.hpp"
#include "app/ui/job.hpp"

namespace heightstack {

class ExportWindow {
 public:
  /// Call this in every frame.
  void show(Editor& editor);
  bool isBusy() const { return job_.isRunning(); }

 private:
  void showChoice(Editor& editor);
  static void showSettings(Editor& editor, OutputSettings& output);
  void showButtons(Editor& editor);
  /// Starts writing outputs [first, end) from the files on disk, as `build` would.
  void start(Editor& editor, std::size_t first, std::size_t end);
  /// Adds all that an engine needs to the outputs, and starts writing it.
  void startFor(Editor& editor, Preset engine);
  void takeResult(Editor& editor);

  struct WrittenOutput {
    std::size_t index;
    OutputSettings asked;
    std::optional<Range> range;  ///< The range that was pinned.
    ExportReport report;
  };

  std::size_t chosen_ = 0;
  std::string result_;
  bool hasFailed_ = false;
  std::vector<WrittenOutput> written_;  ///< The job owns this while it runs. Finished outputs count however it ends.
  Job<std::monostate> job_;
};

}  // namespace heightstack
