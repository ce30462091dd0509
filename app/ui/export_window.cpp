#include "app/ui/export_window.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "app/export/engine_sets.hpp"
#include "app/export/output_plan.hpp"
#include "app/export/presets.hpp"
#include "app/export/project.hpp"
#include "app/ui/new_layers.hpp"
#include "app/ui/setting_lines.hpp"

namespace heightstack {
namespace {

namespace fs = std::filesystem;

fs::path exportFolderOf(const Workspace& open) {
  // Tiles within a folder that is open would become one of its layers.
  const bool isFolder = !open.file() && open.folder().filename() == open.name();
  return absolute(isFolder ? fs::path(open.folder().string() + "_export") : open.folder() / "export")
      .lexically_normal();
}

OutputSettings newOutput(const Editor& editor) {
  const std::size_t count = editor.document().stack().outputs.size();
  return {.file = exportFolderOf(editor.workspace) /
                  (count == 0 ? "terrain.png" : fmt::format("terrain{}.png", count + 1))};
}

/// Returns the range with a tenth to spare at either end, so that later edits fit it too.
Range rangeToPin(const HeightRange& heights) {
  if (heights.empty()) return {};
  const double spare = std::max((heights.high - heights.low) / 10.0, 1.0);
  return {roundedToScale(heights.low - spare, 100 * spare), roundedToScale(heights.high + spare, 100 * spare)};
}

void showFormat(Editor& editor, fs::path& file) {
  startLine({"format", "Greys, metres, a mesh or the shapes"});
  const bool isOpen = ImGui::BeginCombo("##format", extensionOf(file).c_str(), ImGuiComboFlags_HeightLarge);
  if (!isOpen) return mark(editor.places, "format");
  const std::string extensions = exportExtensions();
  for (const std::string_view extension : wordsIn(extensions)) {
    if (ImGui::Selectable(std::string(extension).c_str())) file.replace_extension(extension);
    mark(editor.places, std::string(extension));
  }
  ImGui::EndCombo();
}

}  // namespace

void ExportWindow::showChoice(Editor& editor) {
  std::vector<OutputSettings>& outputs = editor.document().stack().outputs;
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    ImGui::PushID(static_cast<int>(i));
    if (ImGui::RadioButton("##output", chosen_ == i)) chosen_ = i;
    ImGui::SameLine();
    text(outputs[i].file.filename().string());
    ImGui::PopID();
  }
  if (button(editor.places, "Add an output")) {
    chosen_ = outputs.size();
    outputs.push_back(newOutput(editor));
  }
  if (chosen_ >= outputs.size()) return;
  ImGui::SameLine();
  if (button(editor.places, "Remove")) outputs.erase(outputs.begin() + static_cast<std::ptrdiff_t>(chosen_));
}

void ExportWindow::showSettings(Editor& editor, OutputSettings& output) {
  const HeightRange heights = editor.heights();
  const double error = heights.high > heights.low ? (heights.high - heights.low) / 1000 : 1;
  const std::vector<LayerSettings>& layers = editor.document().stack().layers;
  const std::optional<std::size_t> selected = editor.document().selected();
  const OutputSettings suggested{.layer = selected ? layers[*selected].name : "",
                                 .radius = roundedRadiusOn(editor.grid()),
                                 .range = rangeToPin(heights),
                                 .tiles = Size{2, 2},
                                 .maxError = roundedToScale(error, error),
                                 .maxTriangles = 100'000,
                                 .printSize = 150};
  const OutputSettings before = output;
  showFormat(editor, output.file);
  const auto applies = [&](const std::string& /*name*/, const SettingInfo& info) {
    return isWithin(output, info.scope);
  };
  SettingLines(editor.places, applies).withLayers(editor.document().stack().layers).show(output, suggested, "output.");
  if (output == before) return;
  if (output.map != before.map) {
    // Areas and the numbers of basins span more than 16 bits can hold.
    if (output.map) output.file.replace_extension(isOfWater(output.map) ? ".tif" : ".png");
    output.range.reset();
    output.layer.reset();
  }
  if (output.map == MapKind::mask && !output.layer) output.layer = suggested.layer;
  if (output.map == MapKind::materials && (output.map != before.map || output.preset != before.preset))
    output.file.replace_extension(output.preset == Preset::godot ? ".exr" : ".png");
  if (output.preset && !output.map && !holdsShapes(output) && (output.preset != before.preset || before.map)) {
    output.file.replace_extension(wordsIn(extensionsFor(*output.preset)).front());
  }
  // A name that is half typed has no format yet.
  if (hasExtensionAmong(output.file, exportExtensions())) dropWhatDoesNotApply(output);
}

void ExportWindow::start(Editor& editor, std::size_t first, std::size_t end) {
  result_.clear();
  job_.start([this, first, end, asked = editor.document().stack().outputs, stack = editor.workspace.stackToSave(),
              inputs = editor.workspace.inputs(), resources = editor.workspace.resources()](Progress& progress) {
    Project project(stack, inputs, resources);
    Exports& exports =
        project.startExports(std::span(stack.outputs).subspan(first, end - first), true, std::nullopt, progress);
    for (std::size_t i = first; i < end; ++i) {
      OutputSettings output = stack.outputs[i];
      if (!output.range && !output.map && isWithin(output, OutputScope::greys))
        output.range = rangeToPin(exports.heightRange(progress));
      written_.push_back({i, asked[i], output.range, exports.write(output, i + 1 == end, progress)});
    }
    return std::monostate();
  });
}

void ExportWindow::startFor(Editor& editor, Preset engine) {
  Stack& stack = editor.document().stack();
  const std::vector<OutputSettings> outputs =
      outputsFor(engine, exportFolderOf(editor.workspace) / nameOf(engine), stack);
  appendOutputs(stack.outputs, outputs);
  chosen_ = stack.outputs.size() - outputs.size();
  editor.showsExport = true;
  start(editor, chosen_, stack.outputs.size());
}

void ExportWindow::takeResult(Editor& editor) {
  std::string ending;
  try {
    ending = job_.take() ? "" : "Cancelled.";
    hasFailed_ = false;
  } catch (const std::exception& failure) {
    ending = failure.what();
    hasFailed_ = true;
  }
  if (isBusy()) return;
  std::vector<OutputSettings>& outputs = editor.document().stack().outputs;
  for (const auto& [index, asked, range, report] : std::exchange(written_, {})) {
    if (index < outputs.size() && outputs[index] == asked) outputs[index].range = range;
    result_ += describeExport(report) + "\n";
    for (const std::string& note : report.notes) result_ += "Note: " + note + "\n";
  }
  result_ += ending;
  editor.showsExport = true;
}

void ExportWindow::showButtons(Editor& editor) {
  if (const std::optional<float> progress = job_.progress()) {
    ImGui::ProgressBar(*progress, {-7.6f * ImGui::GetFontSize(), 0});
    ImGui::SameLine();
    if (button(editor.places, "Cancel export")) job_.cancel();
    return;
  }
  const std::size_t count = editor.document().stack().outputs.size();
  if (button(editor.places, "Export")) start(editor, chosen_, chosen_ + 1);
  if (count < 2) return;
  ImGui::SameLine();
  if (button(editor.places, "Export all") && !isBusy()) start(editor, 0, count);
}

void ExportWindow::show(Editor& editor) {
  if (isBusy()) takeResult(editor);
  if (const std::optional<Preset> engine = std::exchange(editor.exportsFor, std::nullopt); engine && !isBusy())
    startFor(editor, *engine);
  std::vector<OutputSettings>& outputs = editor.document().stack().outputs;
  editor.isExporting = isBusy();
  if (!editor.showsExport) return;
  const float em = ImGui::GetFontSize();
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({window.x / 2, 3 * em}, ImGuiCond_FirstUseEver, {0.5f, 0});
  ImGui::SetNextWindowSizeConstraints({28 * em, 0}, {28 * em, window.y - 4 * em});
  ImGui::Begin("Export###exports", &editor.showsExport,
               ImGuiWindowFlags_NoCollapse | ImGuiWindowFlags_AlwaysAutoResize);
  if (ImGui::IsWindowAppearing() && outputs.empty()) outputs.push_back(newOutput(editor));
  showChoice(editor);
  if (!outputs.empty()) {
    chosen_ = std::min(chosen_, outputs.size() - 1);
    ImGui::Separator();
    ImGui::PushID(static_cast<int>(chosen_));
    showSettings(editor, outputs[chosen_]);
    ImGui::PopID();
    ImGui::Separator();
    showButtons(editor);
  }
  if (!result_.empty()) {
    ImGui::PushTextWrapPos();
    colouredText(result_, hasFailed_ ? troubleColour : ImGui::GetColorU32(ImGuiCol_Text));
    ImGui::PopTextWrapPos();
    if (button(editor.places, "Copy")) ImGui::SetClipboardText(wordedAsLabels(result_).c_str());
  }
  if (!ImGui::GetIO().WantTextInput && takeEscape()) editor.showsExport = false;
  ImGui::End();
}

}  // namespace heightstack
