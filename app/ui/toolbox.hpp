// The tools, and the bar from which one is taken up.
#pragma once

#include <array>
#include <memory>

#include "app/ui/tool.hpp"

namespace heightstack {

class Toolbox {
 public:
  Toolbox();

  /// Fills the current ImGui window.
  static void showBar(Editor& editor);
  /// Changes to the editor's tool, or back to Select on Escape, and lets it take its input. Returns whether it has the
  /// mouse.
  bool takeInput(Editor& editor, Viewport& viewport, const Platform& platform);
  Tool& current() const { return *tools_[static_cast<std::size_t>(current_)]; }

 private:
  std::vector<std::unique_ptr<Tool>> tools_;  ///< One tool for each ToolKind.
  ToolKind current_ = ToolKind::select;
};

}  // namespace heightstack
