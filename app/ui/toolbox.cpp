#include "app/ui/toolbox.hpp"

#include <algorithm>
#include <utility>

#include "app/ui/actions.hpp"
#include "app/ui/brush_tool.hpp"
#include "app/ui/draw_tool.hpp"
#include "app/ui/select_tool.hpp"
#include "app/ui/widgets.hpp"

namespace heightstack {
namespace {

/// The viewport draws the line, since its View tab and the X key also start one.
class SectionTool final : public Tool {
 public:
  bool takeInput(Editor& editor, Viewport& viewport, const Platform& /*platform*/) override {
    if (!std::exchange(hasStarted_, true) && !viewport.isDrawingSection()) viewport.startSection();
    if (!viewport.isDrawingSection()) editor.tool = ToolKind::select;
    return false;
  }
  void finish(Editor& /*editor*/, Viewport& viewport) override {
    hasStarted_ = false;
    viewport.stopSection();
  }
  std::string hint(const Editor& /*editor*/) const override {
    return "Drag a line across the terrain, to cut it open and plot its layers. X removes a section.";
  }

 private:
  bool hasStarted_ = false;
};

template <class Kind, auto... Arguments>
std::unique_ptr<Tool> makeTool() {
  return std::make_unique<Kind>(Arguments...);
}

struct ToolEntry {
  const char* label;
  const char* help;
  bool startsGroup;
  std::unique_ptr<Tool> (*make)();
};

/// These are in the order of ToolKind.
constexpr ToolEntry toolEntries[] = {
    {"Select", "Move stamps and points, and look around (V)", true, makeTool<SelectTool>},
    {"Road", "Draw a road that keeps to a grade (R)", true, makeTool<DrawTool, ShapeType::road>},
    {"River", "Draw a channel that always runs downhill", false, makeTool<DrawTool, ShapeType::river>},
    {"Ridge", "Draw a crest, a dyke or a trench", false, makeTool<DrawTool, ShapeType::ridge>},
    {"Pad", "Draw level ground to build on", false, makeTool<DrawTool, ShapeType::pad>},
    {"Sculpt", "Raise, lower, smooth and flatten with a brush (B)", true, makeTool<BrushTool, false>},
    {"Paint mask", "Brush where the selected layer or material applies (K)", false, makeTool<BrushTool, true>},
    {"Outline", "Draw the area that the selected layer stays within", false,
     []() -> std::unique_ptr<Tool> { return std::make_unique<DrawTool>(std::nullopt); }},
    {"Section", "Cut the terrain open, and plot its layers (X)", true, makeTool<SectionTool>}};

}  // namespace

Toolbox::Toolbox() {
  for (const ToolEntry& entry : toolEntries) tools_.push_back(entry.make());
}

void Toolbox::showBar(Editor& editor) {
  const float em = ImGui::GetFontSize();
  if (button(editor.places, "New…")) ImGui::OpenPopup("templates");
  tooltip("Start from an island, mountains or level ground");
  if (ImGui::BeginPopup("templates")) {
    showMenuItems(editor, "New");
    ImGui::EndPopup();
  }
  for (std::size_t i = 0; i < std::size(toolEntries); ++i) {
    ImGui::SameLine(0, toolEntries[i].startsGroup ? 0.9f * em : em / 5);
    if (choiceButton(editor.places, toolEntries[i].label, editor.tool == static_cast<ToolKind>(i)))
      editor.tool = static_cast<ToolKind>(i);
    tooltip(toolEntries[i].help);
  }
  ImGui::SameLine(0, 0.9f * em);
  if (button(editor.places, "Export…##bar")) ImGui::OpenPopup("exports");
  tooltip("Write all that an engine needs, or any heightmap, map or mesh");
  if (!ImGui::BeginPopup("exports")) return;
  showMenuItems(editor, "For");
  if (ImGui::MenuItem("Other files…", "Ctrl+E", false, editor.workspace.liveTerrain() != nullptr))
    editor.showsExport = true;
  ImGui::EndPopup();
}

bool Toolbox::takeInput(Editor& editor, Viewport& viewport, const Platform& platform) {
  if (viewport.isDrawingSection() && editor.tool == current_) editor.tool = ToolKind::section;
  if (editor.tool != ToolKind::select && !ImGui::GetIO().WantTextInput && takeEscape()) editor.tool = ToolKind::select;
  if (editor.tool != current_ && !current().isDragging()) {
    current().finish(editor, viewport);
    current_ = editor.tool;
    editor.point.reset();
  }
  return current().takeInput(editor, viewport, platform);
}

}  // namespace heightstack
