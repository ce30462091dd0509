#include "app/ui/window.hpp"

#include <imgui_internal.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/ui/actions.hpp"
#include "app/ui/properties.hpp"
#include "app/ui/view_panel.hpp"
#include "app/ui/view_widgets.hpp"

namespace heightstack {
namespace {

void beginPanel(const char* name, Rect place) {
  ImGui::SetNextWindowPos(ImVec2(place.left, place.top));
  ImGui::SetNextWindowSize(ImVec2(place.size().width, place.size().height));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, {1, 1});
  ImGui::Begin(name, nullptr, fixedWindow | ImGuiWindowFlags_NoBringToFrontOnFocus);
  ImGui::PopStyleVar();
}

/// ImGui leaves menus and lists open on Escape, unless the keyboard navigates all of its widgets.
void closeMenusOnEscape() {
  const ImVector<ImGuiPopupData>& popups = ImGui::GetCurrentContext()->OpenPopupStack;
  int kept = popups.size();
  while (kept > 0 && popups[kept - 1].Window != nullptr &&
         (popups[kept - 1].Window->Flags & ImGuiWindowFlags_Modal) == 0)
    --kept;
  if (kept < popups.size() && takeEscape()) ImGui::ClosePopupToLevel(kept, true);
}

}  // namespace

Window::Window(Inputs inputs, Resources resources)
    : workspace_(std::make_unique<Workspace>(std::move(inputs), std::move(resources), Platform::wake)),
      editor_(*workspace_) {}

Window::~Window() { workspace_.reset(); }

void Window::run() {
  // ImGui lays some things out a frame late, and the terrain is redrawn once the camera rests.
  int framesOwed = 0;
  for (frame(); !isClosing(); frame()) {
    const bool isTyping = ImGui::GetIO().WantTextInput || ImGui::GetDragDropPayload() != nullptr;
    if (isBusy() || isTyping || viewport_.wantsFrames() || tools_.current().isDragging() || fontLacksLetters())
      framesOwed = 3;
    if (Platform::waitForEvents(framesOwed-- > 0 ? 1.0 / 60 : 3600)) framesOwed = 2;
  }
}

void Window::frame() {
  platform_.beginFrame();
  editor_.places.clear();
  if (platform_.takeCloseRequest()) askToQuit(editor_);
  closeMenusOnEscape();
  if (!tools_.current().isDragging()) takeShortcuts(editor_, platform_);
  takeDrops();
  const Rect area = showPanels();
  const auto inPixels = [](int points) { return static_cast<int>(std::lround(points * pixelsPerPoint())); };
  viewport_.setArea({inPixels(area.left), inPixels(area.top), inPixels(area.right), inPixels(area.bottom)});
  viewport_.takeInput(platform_, tools_.takeInput(editor_, viewport_, platform_));

  const bool editing = ImGui::IsAnyItemActive() || tools_.current().isDragging();
  const Workspace::Changes changes = workspace_->advance(editing);
  followView();
  if (changes.opened) viewport_.frameAll();
  platform_.setTitle(workspace_->name() + (editor_.document().isModified() ? "*" : "") + " - Heightstack");
  drawTerrain(changes.vertices, editing);
  tools_.current().draw(editor_, viewport_);
  platform_.endFrame();
}

void Window::followView() {
  if (const std::optional<ViewSettings> opened = workspace_->takeOpenedView()) viewport_.setView(*opened);
  ViewSettings view = viewport_.view();
  // Looking at a mask is a step of the work, and no way to show the terrain.
  const RenderStyle& saved = editor_.document().stack().view.style;
  if (view.style.colouring == Colouring::mask && saved.colouring != Colouring::mask)
    view.style.colouring = colouringWithoutMask_;
  if (view.style.colouring != Colouring::thickness)
    view.style.mappedLayer = view.style.colouring == saved.colouring ? saved.mappedLayer : "";
  workspace_->setView(std::move(view));
}

/// Heightmaps join what is open. A folder or a stack file takes its place.
void Window::takeDrops() {
  const Workspace::Paths paths = platform_.takeDroppedPaths();
  if (paths.empty() || editor_.dialogs.isOpen()) return;
  std::error_code absent;
  const bool isWhole = paths.size() == 1 && (isStackFileName(paths[0]) || is_directory(paths[0], absent));
  if (isWhole || workspace_->liveTerrain() == nullptr) return editor_.dialogs.open(paths);
  workspace_->addLayers(paths, false);
}

Rect Window::showPanels() {
  const ImVec2 size = ImGui::GetIO().DisplaySize;
  const float em = ImGui::GetFontSize();
  // Each panel leaves room for the other, and for the terrain.
  const auto widthOf = [&](float ems) { return static_cast<int>(std::min(ems * em, 0.4f * size.x)); };
  const auto bar = static_cast<int>(ImGui::GetFrameHeight() + 0.6f * em);
  const Rect whole{0, static_cast<int>(showMenuBar(editor_)), static_cast<int>(size.x), static_cast<int>(size.y)};
  const Rect area{widthOf(listEms_), whole.top + bar, whole.right - widthOf(settingsEms_),
                  whole.bottom - static_cast<int>(1.6f * em)};
  showBars(whole.withRows(whole.top, area.top), whole.withRows(area.bottom, whole.bottom));
  const auto edge = static_cast<int>(0.35f * em);
  beginPanel("Layers", {0, area.top, area.left - edge, area.bottom});
  showStackSummary(editor_);
  layers_.show(editor_);
  ImGui::End();
  showSplitter("left edge", {area.left - edge, area.top, area.left, area.bottom}, listEms_, 1);
  showSplitter("right edge", {area.right, area.top, area.right + edge, area.bottom}, settingsEms_, -1);
  beginPanel("Settings", {area.right + edge, area.top, whole.right, area.bottom});
  tools_.current().showOptions(editor_);
  showTabs();
  ImGui::End();
  showBanner(*workspace_, area, editor_.places);
  // Escape goes to the first of these that is open.
  editor_.dialogs.show(editor_.places);
  showShortcuts(editor_);
  exports_.show(editor_);
  return area;
}

void Window::showBars(Rect top, Rect bottom) {
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {ImGui::GetStyle().WindowPadding.x, 0.3f * ImGui::GetFontSize()});
  ImGui::PushStyleColor(ImGuiCol_WindowBg, ImGui::GetColorU32(ImGuiCol_MenuBarBg));
  beginPanel("Tools", top);
  Toolbox::showBar(editor_);
  ImGui::End();
  beginPanel("Hints", bottom);
  // What the selected shape cannot do matters more than how to use the tool.
  const std::optional<std::size_t> selected = editor_.document().selected();
  const auto fit =
      selected && editor_.planOf(*selected) != nullptr ? workspace_->liveTerrain()->fitOf(*selected) : nullptr;
  const bool isTroubled = fit && !fit->notes.empty();
  const std::string line =
      isTroubled ? editor_.document().stack().layers[selected.value_or(0)].name + ": " + fit->notes.front()
                 : tools_.current().hint(editor_);
  colouredText(line, isTroubled ? troubleColour : ImGui::GetColorU32(ImGuiCol_TextDisabled));
  mark(editor_.places, isTroubled ? "trouble" : "hint");
  if (ImGui::GetItemRectMax().x > static_cast<float>(bottom.right)) tooltip(line);
  ImGui::End();
  ImGui::PopStyleColor();
  ImGui::PopStyleVar();
}

void Window::showSplitter(const char* name, Rect place, float& ems, float sign) {
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
  beginPanel(name, place);
  ImGui::InvisibleButton(name, ImVec2(std::max(place.size().width, 1), std::max(place.size().height, 1)));
  mark(editor_.places, name);
  if (ImGui::IsItemHovered() || ImGui::IsItemActive()) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
  if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left, 1)) {
    const float width = ImGui::GetIO().DisplaySize.x;
    const float wanted = sign > 0 ? ImGui::GetMousePos().x : width - ImGui::GetMousePos().x;
    ems = std::max(std::min(wanted, 0.4f * width) / ImGui::GetFontSize(), 12.0f);
  }
  ImGui::End();
  ImGui::PopStyleVar();
}

void Window::showTabs() {
  const auto tab = [&](const char* name, const std::string& label, const auto& show) {
    const bool isOpen = ImGui::BeginTabItem((label + "###" + name).c_str());
    mark(editor_.places, std::string(name) + " tab");
    if (!isOpen) return;
    ImGui::BeginChild(name);
    show();
    ImGui::EndChild();
    ImGui::EndTabItem();
  };
  if (!ImGui::BeginTabBar("tabs")) return;
  const std::size_t notes = workspace_->liveTerrain() ? workspace_->liveTerrain()->findings().notes.size() : 0;
  tab("Layer", "Layer", [&] { showLayerTab(editor_); });
  tab("Terrain", notes > 0 ? "Terrain (" + counted(notes, "note") + ")" : "Terrain", [&] { showTerrainTab(editor_); });
  tab("View", "View", [&] { showViewTab(viewport_, editor_.places); });
  ImGui::EndTabBar();
}

/// While masks are shown, the terrain takes on that of each layer that is selected, if it is in use.
void Window::followMask(std::span<const std::size_t> used, const std::vector<LayerKey>& keys) {
  RenderStyle& style = viewport_.style();
  if (std::exchange(editor_.showsMaterials, false)) style.colouring = Colouring::materials;
  const bool isToggled = std::exchange(editor_.togglesMask, false);
  if (style.colouring != Colouring::mask) colouringWithoutMask_ = style.colouring;
  if (isToggled) style.colouring = style.colouring == Colouring::mask ? colouringWithoutMask_ : Colouring::mask;
  const std::optional<std::size_t> selected = editor_.document().selected();
  const bool wasSelected = std::exchange(lastSelected_, selected).value_or(selected.value_or(0)) == selected;
  // A layer that --mask named stays until the user selects another.
  if (style.colouring != Colouring::mask ||
      (wasSelected && !isToggled && std::ranges::contains(keys, style.mappedLayer, &LayerKey::name)))
    return;
  if (const auto found = std::ranges::find(used, selected); found != used.end())
    style.mappedLayer = keys[found - used.begin()].name;
}

void Window::drawTerrain(bool verticesChanged, bool editing) {
  try {
    if (LiveTerrain* liveTerrain = workspace_->liveTerrain(); liveTerrain && liveTerrain->vertices()) {
      viewport_.setGridSpec(liveTerrain->terrain().plan());
      std::vector<LayerKey> keys = keysOf(liveTerrain->terrain());
      std::vector<LayerKey> materials = materialKeysOf(liveTerrain->terrain());
      std::vector<LayerKey> all = keys;
      all.append_range(materials);
      followMask(liveTerrain->terrain().usedLayersAndMaterials(), all);
      viewport_.setLayers(liveTerrain->composite(), std::move(keys), std::move(materials));
    }
    viewport_.draw(workspace_->vertices(), verticesChanged, editing);
  } catch (const std::exception& failure) {
    workspace_->setError(failure.what());
  }
}

}  // namespace heightstack
