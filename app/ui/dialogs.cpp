#include "app/ui/dialogs.hpp"

#include <utility>

#include "app/ui/new_layers.hpp"
#include "app/ui/relink.hpp"
#include "app/ui/setting_fields.hpp"
#include "app/ui/widgets.hpp"

namespace heightstack {
namespace {

namespace fs = std::filesystem;

/// Shows a question, and returns the answer in the frame in which it is given. Escape gives the last answer.
std::optional<std::string_view> ask(WidgetPlaces& places, const char* title, const std::string& question,
                                    std::initializer_list<const char*> answers,
                                    const std::function<void()>& showFields = {}) {
  ImGui::OpenPopup(title);
  if (!beginDialog(title, {28 * ImGui::GetFontSize(), 0})) return std::nullopt;
  wrappedText(question);
  if (showFields) showFields();
  std::optional<std::string_view> given;
  if (takeEscape()) given = std::data(answers)[answers.size() - 1];
  for (const char* answer : answers) {
    if (button(places, answer)) given = answer;
    ImGui::SameLine();
  }
  if (given) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
  return given;
}

}  // namespace

void Dialogs::guard(Step step) {
  if (workspace_.hasUnsavedWork()) {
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
  browser_.open({.title = "Open a stack file, a folder or a heightmap",
                 .folder = workspace_.file() || folder == "." ? folder : folder / "..",
                 .onChoice = [this](const fs::path& path) { open({path}); },
                 .rememberedAs = "open"});
}

void Dialogs::browseToAdd(bool asStamps) {
  browser_.open({.title = asStamps ? "Add a stamp" : "Add a heightmap, or a folder of them",
                 .folder = workspace_.folder(),
                 .onChoice = [this, asStamps](const fs::path& path) { workspace_.addLayers({path}, asStamps); },
                 .rememberedAs = asStamps ? "stamps" : "heightmaps"});
}

void Dialogs::browseForShapes(LayerSettings layer) {
  auto add = [this, layer = std::move(layer)](const fs::path& path) mutable {
    layer.name = stemOf(path);
    std::get<Shape>(layer.content).file = RasterSource{path};
    addOnTop(workspace_.document(), layer);
  };
  browser_.open({.title = "Add shapes from a vector file",
                 .folder = workspace_.folder(),
                 .onChoice = add,
                 .rememberedAs = "vectors",
                 .listsVectors = true});
}

void Dialogs::browseToRelink(std::size_t layer, std::optional<std::size_t> mask) {
  const LayerSettings& settings = workspace_.document().stack().layers[layer];
  const std::vector<const RasterSource*> files = settings.files();
  const fs::path folder = files.empty() ? fs::path() : (mask ? files.back() : files.front())->path.parent_path();
  browser_.open({.title = mask ? "Choose the mask" : "Choose the layer's file",
                 .folder = isThere(folder) ? folder : workspace_.folder(),
                 .onChoice = [this, layer,
                              mask](const fs::path& path) { relink(workspace_.document().stack(), layer, mask, path); },
                 .rememberedAs = isThere(folder) || !mask ? "" : "masks",
                 .listsVectors = mask || settings.shape() != nullptr});
}

void Dialogs::save(const Step& then) {
  const std::optional<fs::path> file = workspace_.file();
  if (!file) return saveAs(then);
  if (workspace_.wouldOverwrite()) {
    overwriting_ = then ? then : Step([] {});
  } else if (workspace_.saveAs(*file) && then) {
    then();
  }
}

void Dialogs::saveAs(const Step& then) {
  browser_.open({"Save the stack", workspace_.folder(), workspace_.file().value_or("stack.toml").filename().string(),
                 [this, then](const fs::path& path) {
                   if (workspace_.saveAs(path) && then) then();
                 },
                 workspace_.folder() == "." ? "save" : ""});
}

void Dialogs::show(WidgetPlaces& places) {
  if (guarded_) {
    showQuestion(places);
  } else if (overwriting_) {
    showOverwriting(places);
  } else if (abandoned_) {
    showRecovery(places);
  } else if (const std::optional<Ambiguity> open = ambiguity(); open && !browser_.isOpen()) {
    showAmbiguity(places, *open);
  } else {
    browser_.show(places);
  }
}

void Dialogs::showQuestion(WidgetPlaces& places) {
  const std::optional<std::string_view> answer = ask(
      places, "Unsaved changes", "Save the changes to " + workspace_.name() + "?", {"Save", "Don't save", "Cancel"});
  if (!answer) return;
  const Step step = std::exchange(guarded_, {});
  if (answer == "Save") save(step);
  if (answer == "Don't save") step();
}

void Dialogs::showOverwriting(WidgetPlaces& places) {
  const std::optional<std::string_view> answer =
      ask(places, "The file has changed",
          "Another program has changed " + workspace_.name() + ". Saving over it loses those changes.",
          {"Save as…", "Save over it", "Cancel"});
  if (!answer) return;
  const Step step = std::exchange(overwriting_, {});
  if (answer == "Save as…") saveAs(step);
  if (answer == "Save over it" && workspace_.saveAs(workspace_.file().value_or(""))) step();
}

void Dialogs::showRecovery(WidgetPlaces& places) {
  const std::optional<std::string_view> answer = ask(
      places, "Unsaved work was found",
      "Heightstack stopped with unsaved changes to " + abandoned_->original().value_or("a new stack").string() + ".",
      {"Recover", "Discard", "Ask next time"});
  if (!answer) return;
  std::unique_ptr<Recovery> found = std::move(abandoned_);
  if (answer == "Discard") found->discard();
  if (answer == "Recover") workspace_.recover(std::move(found));
}

std::optional<Ambiguity> Dialogs::ambiguity() const {
  const LiveTerrain* liveTerrain = workspace_.liveTerrain();
  const std::optional<Ambiguity> open = liveTerrain ? liveTerrain->ambiguity() : std::nullopt;
  // The terrain follows an edit only later in the frame.
  return open && liveTerrain->terrain().stack().layers == workspace_.document().stack().layers ? open : std::nullopt;
}

void Dialogs::showAmbiguity(WidgetPlaces& places, const Ambiguity& ambiguity) {
  std::vector<LayerSettings>& layers = workspace_.document().stack().layers;
  LayerSettings& layer = layers[ambiguity.layer];
  std::optional<std::string_view> answer;
  if (ambiguity.setting == Ambiguity::Setting::blend) {
    answer = ask(places, "How should the surfaces combine?", ambiguity.cause + ".",
                 {"Replace", "Max", "Difference", "Add", "Hide the layer"});
    const std::optional<Blend> blend = valueNamed(answer.value_or(""), blendNames);
    // As --blend would, the answer holds for the other layers that came with this one.
    for (std::size_t i = ambiguity.layer; blend && i < layers.size(); ++i) {
      if (std::exchange(layers[i].unstated.blend, false) && layers[i].blend == Blend::add) layers[i].blend = *blend;
    }
  } else if (ambiguity.setting == Ambiguity::Setting::range) {
    answer =
        ask(places, "How high are black and white?", ambiguity.cause + ".", {"Use this range", "Hide the layer"}, [&] {
          const SettingInfo info{"range", "The heights of black and of white", quantities::metres};
          startLine(info);
          field(info, typedRange_);
        });
    if (answer == "Use this range") layer.range = typedRange_;
  } else {
    answer = ask(places, "Where has the ground not changed?", ambiguity.cause + ".",
                 {"Outside", "Inside", "All", "Hide the layer"});
    layer.stable = valueNamed(answer.value_or(""), stableNames);
  }
  if (answer == "Hide the layer") layer.visible = false;
  if (answer) workspace_.document().select(ambiguity.layer);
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
