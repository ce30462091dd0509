#include "app/ui/window.hpp"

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
  ImGui::Begin(name, nullptr, fixedWindow | ImGuiWindowFlags_NoBringToFrontOnFocus);
}

}  // namespace

Window::Window(Inputs inputs, Resources resources, ViewSettings view)
    : workspace_(std::make_unique<Workspace>(std::move(inputs), resources, Platform::wake)),
      viewport_(std::move(view)),
      editor_(*workspace_) {}

Window::~Window() { workspace_.reset(); }

void Window::run() {
  // ImGui lays some things out a frame late, and the terrain is redrawn once the camera rests.
  int framesOwed = 0;
  for (frame(); !isClosing(); frame()) {
    const bool isTyping = ImGui::GetIO().WantTextInput || ImGui::GetDragDropPayload() != nullptr;
    if (isBusy() || isTyping || viewport_.wantsFrames()) framesOwed = 3;
    if (Platform::waitForEvents(framesOwed-- > 0 ? 1.0 / 60 : 3600)) framesOwed = 2;
  }
}

void Window::frame() {
  platform_.beginFrame();
  editor_.places.clear();
  if (platform_.takeCloseRequest()) askToQuit(editor_);
  takeShortcuts(editor_, platform_);
  takeDrops();
  const Rect area = showPanels();
  const auto inPixels = [](int points) { return static_cast<int>(std::lround(points * pixelsPerPoint())); };
  viewport_.setArea({inPixels(area.left), inPixels(area.top), inPixels(area.right), inPixels(area.bottom)});
  viewport_.takeInput(platform_, handles_.takeInput(editor_, viewport_));

  const bool editing = ImGui::IsAnyItemActive() || handles_.isDragging();
  const Workspace::Changes changes = workspace_->advance(editing);
  if (changes.opened) viewport_.frameAll();
  platform_.setTitle(workspace_->name() + (editor_.document().isModified() ? "*" : "") + " - Heightstack");
  drawTerrain(changes.vertices, editing);
  handles_.draw(editor_, viewport_);
  platform_.endFrame();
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
  const auto widthOf = [&](float ems) {
    return static_cast<int>(std::min(ems * ImGui::GetFontSize(), ems / 45 * size.x));
  };
  const Rect whole{0, static_cast<int>(showMenuBar(editor_)), static_cast<int>(size.x), static_cast<int>(size.y)};
  const Rect area{widthOf(15.5f), whole.top, whole.right - widthOf(18.5f), whole.bottom};
  beginPanel("Layers", {0, whole.top, area.left, whole.bottom});
  layers_.show(editor_);
  ImGui::End();
  beginPanel("Settings", {area.right, whole.top, whole.right, whole.bottom});
  showTabs();
  ImGui::End();
  showBanner(*workspace_, area, editor_.places);
  exports_.show(editor_);
  showShortcuts(editor_);
  editor_.dialogs.show(editor_.places);
  return area;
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
void Window::followMask(const std::vector<std::size_t>& used, const std::vector<LayerKey>& keys) {
  RenderStyle& style = viewport_.style();
  const bool isToggled = std::exchange(editor_.togglesMask, false);
  if (style.colouring != Colouring::mask) colouringWithoutMask_ = style.colouring;
  if (isToggled) style.colouring = style.colouring == Colouring::mask ? colouringWithoutMask_ : Colouring::mask;
  const std::optional<std::size_t> selected = editor_.document().selected();
  const bool wasSelected = std::exchange(lastSelected_, selected).value_or(selected.value_or(0)) == selected;
  // A layer that --mask named stays until the user selects another.
  if (style.colouring != Colouring::mask ||
      (wasSelected && !isToggled && std::ranges::count(keys, style.mappedLayer, &LayerKey::name) > 0))
    return;
  if (const auto found = std::ranges::find(used, selected); found != used.end())
    style.mappedLayer = keys[found - used.begin()].name;
}

void Window::drawTerrain(bool verticesChanged, bool editing) {
  try {
    if (LiveTerrain* liveTerrain = workspace_->liveTerrain(); liveTerrain && liveTerrain->vertices()) {
      viewport_.setGridSpec(liveTerrain->terrain().plan());
      std::vector<LayerKey> keys = keysOf(liveTerrain->terrain());
      followMask(liveTerrain->terrain().usedLayers(), keys);
      viewport_.setLayers(liveTerrain->composite(), std::move(keys));
    }
    viewport_.draw(workspace_->vertices(), verticesChanged, editing);
  } catch (const std::exception& failure) {
    workspace_->setError(failure.what());
  }
}

}  // namespace heightstack
