#include "app/ui/dialogs.hpp"

#include <utility>

#include "app/ui/widgets.hpp"

namespace heightstack {
namespace fs = std::filesystem;

void Dialogs::guard(Step step) {
  if (workspace_.document().isModified()) {
    guarded_ = std::move(step);
  } else {
    step();
  }
}

void Dialogs::open(const Workspace::Paths& paths) {
  guard([this, paths] { workspace_.open(paths); });
}

void Dialogs::browseToOpen() {
  const fs::path& folder = workspace_.folder();
  browser_.open({"Open a stack file, a folder or a heightmap",
                 workspace_.file() || folder == "." ? folder : folder / "..", std::nullopt,
                 [this](const fs::path& path) { open({path}); }});
}

void Dialogs::browseToAdd(bool asStamps) {
  browser_.open({asStamps ? "Add a stamp" : "Add a heightmap, or a folder of them", workspace_.folder(), std::nullopt,
                 [this, asStamps](const fs::path& path) { workspace_.addLayers({path}, asStamps); }});
}

void Dialogs::browseToRelink(std::size_t layer, bool isMask) {
  const LayerSettings& settings = workspace_.document().stack().layers[layer];
  const fs::path folder = (isMask ? settings.mask.file : settings.file).value_or(RasterSource{}).path.parent_path();
  browser_.open({isMask ? "Choose the mask" : "Choose the layer's file",
                 stampOf(folder) != FileStamp{} ? folder : workspace_.folder(), std::nullopt,
                 [this, layer, isMask](const fs::path& path) { workspace_.relink(layer, isMask, path); }});
}

void Dialogs::save(const Step& then) {
  const std::optional<fs::path> file = workspace_.file();
  if (!file) return saveAs(then);
  if (workspace_.saveAs(*file) && then) then();
}

void Dialogs::saveAs(const Step& then) {
  browser_.open({"Save the stack", workspace_.folder(), workspace_.file().value_or("stack.toml").filename().string(),
                 [this, then](const fs::path& path) {
                   if (workspace_.saveAs(path) && then) then();
                 }});
}

void Dialogs::show(WidgetPlaces& places) {
  if (guarded_) {
    showQuestion(places);
  } else if (abandoned_) {
    showRecovery(places);
  } else {
    browser_.show(places);
  }
}

void Dialogs::showQuestion(WidgetPlaces& places) {
  ImGui::OpenPopup("Unsaved changes");
  if (!beginDialog("Unsaved changes", {26 * ImGui::GetFontSize(), 0})) return;
  wrappedText("Save the changes to " + workspace_.name() + "?");
  const bool saves = button(places, "Save");
  ImGui::SameLine();
  const bool discards = button(places, "Don't save");
  ImGui::SameLine();
  const bool closes = button(places, "Cancel") || isEscapePressed() || saves || discards;
  if (closes) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
  if (!closes) return;
  const Step step = std::exchange(guarded_, {});
  if (saves) save(step);
  if (discards) step();
}

void Dialogs::showRecovery(WidgetPlaces& places) {
  ImGui::OpenPopup("Unsaved work was found");
  if (!beginDialog("Unsaved work was found", {28 * ImGui::GetFontSize(), 0})) return;
  wrappedText("Heightstack stopped with unsaved changes to " + abandoned_->original().value_or("a new stack").string() +
              ".");
  if (button(places, "Recover")) workspace_.recover(std::move(abandoned_));
  ImGui::SameLine();
  const bool discards = button(places, "Discard");
  if (discards && abandoned_) abandoned_->discard();
  ImGui::SameLine();
  if (button(places, "Ask next time") || discards || isEscapePressed()) abandoned_.reset();
  if (!abandoned_) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

void showBanner(Workspace& workspace, Rect area, WidgetPlaces& places) {
  const bool isError = !workspace.error().empty();
  if (!isError && !workspace.hasConflict()) return;
  const float margin = ImGui::GetFontSize();
  ImGui::SetNextWindowPos({area.left + margin, area.top + margin});
  ImGui::SetNextWindowSize({area.size().width - 2 * margin, 0});
  ImGui::PushStyleColor(ImGuiCol_WindowBg,
                        isError ? IM_COL32(0x6b, 0x24, 0x24, 0xff) : IM_COL32(0x5c, 0x48, 0x1c, 0xff));
  ImGui::Begin("Banner", nullptr, fixedWindow | ImGuiWindowFlags_NoFocusOnAppearing);
  if (isError) {
    wrappedText(workspace.error());
    if (button(places, "Dismiss")) workspace.setError("");
  } else {
    wrappedText("Another program has changed " + workspace.name() + ", and there are unsaved changes here.");
    if (button(places, "Reload")) workspace.settleConflict(true);
    tooltip("Undo brings these changes back");
    ImGui::SameLine();
    if (button(places, "Keep mine")) workspace.settleConflict(false);
  }
  ImGui::End();
  ImGui::PopStyleColor();
}

}  // namespace heightstack
