#include "app/ui/actions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "app/stack/material_sets.hpp"
#include "app/stack/names.hpp"
#include "app/stack/tree.hpp"
#include "app/ui/editable_paths.hpp"
#include "app/ui/new_layers.hpp"
#include "app/ui/recent_files.hpp"
#include "app/ui/view_panel.hpp"
#include "app/ui/widgets.hpp"

namespace heightstack {
namespace {

struct Action {
  std::string_view menu;  ///< The menu is empty for an action that has only keys.
  const char* label;
  std::array<const char*, 2> keys;
  bool (*isPossible)(Editor&);
  void (*run)(Editor&);
};

bool always(Editor& /*editor*/) { return true; }
bool hasLiveTerrain(Editor& editor) { return editor.workspace.liveTerrain() != nullptr; }
bool mayExport(Editor& editor) { return hasLiveTerrain(editor) && !editor.isExporting; }
bool hasWork(Editor& editor) { return hasLiveTerrain(editor) || editor.document().isModified(); }
bool hasSelection(Editor& editor) { return editor.document().selected().has_value(); }
std::size_t selection(Editor& editor) { return editor.document().selected().value_or(0); }
bool hasOneAbove(Editor& editor) {
  return hasSelection(editor) && selection(editor) + 1 < editor.document().stack().layers.size();
}
bool hasOneBelow(Editor& editor) { return selection(editor) > 0; }

void addNoise(Editor& editor) {
  editor.document().add({newNoise(editor.grid(), editor.heights(), editor.document().stack().layers.empty())});
}

void toggleVisible(Editor& editor) {
  std::vector<LayerSettings>& layers = editor.document().stack().layers;
  const bool visible = !layers[selection(editor)].visible;
  for (const std::size_t layer : editor.document().selection()) layers[layer].visible = visible;
}

bool hasGroup(Editor& editor) {
  return hasSelection(editor) && editor.document().stack().layers[selection(editor)].group() != nullptr;
}

void toggleFolded(Editor& editor) {
  bool& folded = editor.document().stack().layers[selection(editor)].folded;
  folded = !folded;
}

/// Selects the next layer up or down, skipping those in folded groups.
void selectNeighbour(Editor& editor, bool isAbove) {
  const std::vector<std::size_t> rows = listedLayers(editor.document().stack().layers);
  const auto row = std::ranges::lower_bound(rows, selection(editor));
  if (isAbove ? row + 1 < rows.end() : row > rows.begin()) editor.document().select(row[isAbove ? 1 : -1]);
}

void removePointOrLayers(Editor& editor) {
  selectedPoint(editor) != nullptr ? removeSelectedPoint(editor) : editor.document().removeSelection();
}

bool mayAddMaterial(Editor& editor) {
  return editor.workspace.vertices() != nullptr && materialsIn(editor.document().stack().layers).size() < maxMaterials;
}

void addMaterial(Editor& editor) {
  editor.document().add({newMaterial(editor.document().stack(), editor.heights())});
  editor.showsMaterials = true;
}

template <MaterialSet Set>
void useMaterialSet(Editor& editor) {
  const HeightRange heights = editor.heights();
  const Landscape landscape{heights.empty() ? Range{} : Range{heights.low, heights.high},
                            std::max({editor.grid().eastWest(), editor.grid().northSouth(), editor.grid().cellWidth}),
                            editor.workspace.view().style.water};
  editor.document().replaceMaterials(materialsOf(Set, landscape, editor.document().stack().layers));
  editor.showsMaterials = true;
}

constexpr Action actions[] = {
    {"New", "Island", {}, always, [](Editor& e) { e.dialogs.open({templateFolder() / "island.toml"}); }},
    {"New", "Mountains", {}, always, [](Editor& e) { e.dialogs.open({templateFolder() / "mountains.toml"}); }},
    {"New", "Level ground", {}, always, [](Editor& e) { e.dialogs.open({templateFolder() / "empty.toml"}); }},
    {"New", "Empty, for your own files", {"Ctrl+N"}, always, [](Editor& e) { e.dialogs.open({}); }},
    {"File", "Open…", {"Ctrl+O"}, always, [](Editor& e) { e.dialogs.browseToOpen(); }},
    {"File", "Save", {"Ctrl+S"}, hasWork, [](Editor& e) { e.dialogs.save(); }},
    {"File", "Save as…", {"Ctrl+Shift+S"}, hasWork, [](Editor& e) { e.dialogs.saveAs(); }},
    {"File", "Export…", {"Ctrl+E"}, hasLiveTerrain, [](Editor& e) { e.showsExport = true; }},
    {"For", "Export for Unreal", {}, mayExport, [](Editor& e) { e.exportsFor = Preset::unreal; }},
    {"For", "Export for Unity", {}, mayExport, [](Editor& e) { e.exportsFor = Preset::unity; }},
    {"For", "Export for Godot", {}, mayExport, [](Editor& e) { e.exportsFor = Preset::godot; }},
    {"For", "Export for Blender", {}, mayExport, [](Editor& e) { e.exportsFor = Preset::blender; }},
    {"File", "Quit", {"Ctrl+Q"}, always, askToQuit},
    {"Edit",
     "Undo",
     {"Ctrl+Z"},
     [](Editor& e) { return e.document().canUndo(); },
     [](Editor& e) { e.document().undo(); }},
    {"Edit",
     "Redo",
     {"Ctrl+Shift+Z", "Ctrl+Y"},
     [](Editor& e) { return e.document().canRedo(); },
     [](Editor& e) { e.document().redo(); }},
    {"Add", "Heightmap…", {"Ctrl+I"}, hasLiveTerrain, [](Editor& e) { e.dialogs.browseToAdd(false); }},
    {"Add", "Stamp…", {"Ctrl+Shift+I"}, hasLiveTerrain, [](Editor& e) { e.dialogs.browseToAdd(true); }},
    {"Add", "Noise", {}, hasLiveTerrain, addNoise},
    {"Add", "Constant", {}, hasLiveTerrain, [](Editor& e) { e.document().add({newConstant(e.heights())}); }},
    {"Add",
     "Empty group",
     {},
     hasLiveTerrain,
     [](Editor& e) { e.document().add({{.name = "group", .blend = Blend::replace}}); }},
    {"Materials", "One material", {}, mayAddMaterial, addMaterial},
    {"Materials", "Temperate set", {}, hasLiveTerrain, useMaterialSet<MaterialSet::temperate>},
    {"Materials", "Alpine set", {}, hasLiveTerrain, useMaterialSet<MaterialSet::alpine>},
    {"Materials", "Desert set", {}, hasLiveTerrain, useMaterialSet<MaterialSet::desert>},
    {"Materials", "Island set", {}, hasLiveTerrain, useMaterialSet<MaterialSet::island>},
    {"Layer", "Rename", {"F2"}, hasSelection, [](Editor& e) { e.startsRenaming = true; }},
    {"Layer", "Duplicate", {"Ctrl+D"}, hasSelection, [](Editor& e) { e.document().duplicateSelection(); }},
    {"Layer", "Delete", {"Delete"}, hasSelection, removePointOrLayers},
    {"Layer", "Group", {"Ctrl+G"}, hasSelection, [](Editor& e) { e.document().groupSelection(); }},
    {"Layer", "Ungroup", {"Ctrl+Shift+G"}, hasGroup, [](Editor& e) { e.document().ungroup(selection(e)); }},
    {"Layer", "Fold or unfold", {"G"}, hasGroup, toggleFolded},
    {"Layer", "Show its mask", {"M"}, hasSelection, [](Editor& e) { e.togglesMask = true; }},
    {"Layer", "Hide or show", {"H"}, hasSelection, toggleVisible},
    {"Layer", "Solo", {"Shift+H"}, hasSelection, [](Editor& e) { e.document().toggleSolo(selection(e)); }},
    {"Layer", "Move up", {"Ctrl+Up"}, hasOneAbove, [](Editor& e) { e.document().raise(selection(e)); }},
    {"Layer", "Move down", {"Ctrl+Down"}, hasSelection, [](Editor& e) { e.document().lower(selection(e)); }},
    {"", "Select the layer above", {"Up"}, hasOneAbove, [](Editor& e) { selectNeighbour(e, true); }},
    {"", "Select the layer below", {"Down"}, hasOneBelow, [](Editor& e) { selectNeighbour(e, false); }},
    {"", "Select tool", {"V"}, always, [](Editor& e) { e.tool = ToolKind::select; }},
    {"", "Draw a road", {"R"}, always, [](Editor& e) { e.tool = ToolKind::road; }},
    {"", "Sculpt", {"B"}, always, [](Editor& e) { e.tool = ToolKind::sculpt; }},
    {"", "Paint a mask", {"K"}, always, [](Editor& e) { e.tool = ToolKind::mask; }},
    {"Help", "Shortcuts", {"F1"}, always, [](Editor& e) { e.showsShortcuts = !e.showsShortcuts; }},
};

void showRecentFiles(Editor& editor) {
  const bool isOpen = ImGui::BeginMenu("Open recent");
  if (!isOpen) return mark(editor.places, "Open recent");
  const std::vector<std::filesystem::path> paths = recentFiles();
  if (paths.empty()) ImGui::TextDisabled("Nothing yet");
  for (const std::filesystem::path& path : paths) {
    ImGui::PushID(path.string().c_str());
    if (textItem(path.string())) editor.dialogs.open({path});
    mark(editor.places, "recent " + path.filename().string());
    ImGui::PopID();
  }
  ImGui::EndMenu();
}

void showFilters(Editor& editor) {
  if (!ImGui::BeginMenu("Filter", hasLiveTerrain(editor))) return mark(editor.places, "Filter");
  for (const AnyFilter& filter : everyFilter()) {
    const std::string name(nameOf(filter));
    if (ImGui::MenuItem(name.c_str())) editor.document().add({newFilter(filter, editor.grid(), editor.heights())});
    mark(editor.places, "add " + name);
    tooltip(std::string(std::visit([](const auto& each) { return each.help; }, filter)));
  }
  ImGui::EndMenu();
}

void showShapesFromFiles(Editor& editor) {
  if (!ImGui::BeginMenu("From a vector file", hasLiveTerrain(editor))) return mark(editor.places, "From a vector file");
  for (const auto& [name, type] : shapeNames) {
    if (ImGui::MenuItem((std::string(name) + "s…").c_str()))
      editor.dialogs.browseForShapes(newShape(type, editor.grid(), editor.heights()));
    mark(editor.places, "add " + std::string(name) + "s");
  }
  ImGui::EndMenu();
}

void showItem(Editor& editor, const Action& action) {
  if (ImGui::MenuItem(action.label, action.keys[0], false, action.isPossible(editor))) action.run(editor);
  mark(editor.places, action.label);
}

void showItemsOf(Editor& editor, std::string_view menu) {
  for (const Action& action : actions) {
    if (action.menu == menu) showItem(editor, action);
  }
}

void showSubmenu(Editor& editor, const char* menu) {
  if (!ImGui::BeginMenu(menu)) return mark(editor.places, menu);
  showItemsOf(editor, menu);
  ImGui::EndMenu();
}

void showShortcut(const std::string& input, const std::string& effect) {
  ImGui::TableNextColumn();
  ImGui::TextDisabled("%s", input.c_str());
  ImGui::TableNextColumn();
  wrappedText(effect);
}

}  // namespace

void askToQuit(Editor& editor) {
  if (editor.isExporting) {
    editor.showsExport = true;
    return editor.workspace.setError("An export is running. Wait for it, or cancel it, and then quit.");
  }
  editor.dialogs.guard([&editor] {
    editor.workspace.abandon();
    editor.quits = true;
  });
}

void showMenuItems(Editor& editor, std::string_view menu) {
  if (menu == "File") showSubmenu(editor, "New");
  for (const Action& action : actions) {
    if (action.menu != menu) continue;
    showItem(editor, action);
    if (std::string_view(action.label) == "Open…") showRecentFiles(editor);
    if (std::string_view(action.label) == "Export…") showItemsOf(editor, "For");
    if (std::string_view(action.label) != "Constant") continue;
    showFilters(editor);
    showShapesFromFiles(editor);
    showSubmenu(editor, "Materials");
  }
}

float showMenuBar(Editor& editor) {
  if (!ImGui::BeginMainMenuBar()) return 0;
  for (const char* menu : {"File", "Edit", "Add", "Layer", "Help"}) {
    if (!ImGui::BeginMenu(menu)) {
      mark(editor.places, menu);
      continue;
    }
    showMenuItems(editor, menu);
    ImGui::EndMenu();
  }
  if (const LiveTerrain* liveTerrain = editor.workspace.liveTerrain();
      liveTerrain && liveTerrain->terrain().isReduced()) {
    const auto [width, height] = liveTerrain->terrain().grid().size;
    colouredText(fmt::format("Too large for memory: shown at {} x {}. Exports have every cell.", width, height),
                 troubleColour);
    mark(editor.places, "reduced");
  }
  const float height = ImGui::GetWindowHeight();
  ImGui::EndMainMenuBar();
  return height;
}

void takeShortcuts(Editor& editor, const Platform& platform) {
  if (editor.dialogs.isOpen() || ImGui::IsMouseDown(ImGuiMouseButton_Left)) return;
  for (const std::string& pressed : platform.pressedKeys()) {
    const auto* action = std::ranges::find_if(actions, [&](const Action& each) {
      return std::ranges::any_of(each.keys, [&](const char* key) { return key != nullptr && key == pressed; });
    });
    // A text field has its own use for all keys but those of the File menu.
    if (action == std::end(actions) || (ImGui::GetIO().WantTextInput && action->menu != "File")) continue;
    if (action->isPossible(editor)) action->run(editor);
  }
}

void showShortcuts(Editor& editor) {
  if (!editor.showsShortcuts) return;
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({window.x / 2, window.y / 2}, ImGuiCond_Appearing, {0.5f, 0.5f});
  ImGui::SetNextWindowSize({std::min(54 * ImGui::GetFontSize(), 0.95f * window.x), 0.8f * window.y},
                           ImGuiCond_Appearing);
  ImGui::Begin("Shortcuts", &editor.showsShortcuts, ImGuiWindowFlags_NoCollapse);
  const ImVec2 half{ImGui::GetContentRegionAvail().x / 2, 0};
  if (ImGui::BeginTable("editing", 2, ImGuiTableFlags_SizingStretchProp, half)) {
    for (const auto& [menu, label, keys, isPossible, run] : actions) {
      if (keys[0] == nullptr) continue;
      showShortcut(keys[0] + (keys[1] ? std::string(", ") + keys[1] : ""),
                   (menu == "Add" || menu == "New" ? std::string(menu) + ": " : "") + std::string(label));
    }
    showShortcut("Ctrl-click, Shift-click a layer", "Select one more, or all up to it");
    showShortcut("[, ]", "Make the brush smaller, or larger");
    showShortcut("Shift, Ctrl with a brush", "Smooth; do the opposite");
    showShortcut("Click a shape or a stamp", "Select it");
    showShortcut("Shift-drag its knob", "Turn it in steps of 15°");
    showShortcut("Double-click a number", "Type it");
    ImGui::EndTable();
  }
  ImGui::SameLine();
  if (ImGui::BeginTable("viewing", 2, ImGuiTableFlags_SizingStretchProp)) {
    for (const auto& [input, effect] : viewShortcuts()) showShortcut(input, effect);
    ImGui::EndTable();
  }
  if (takeEscape()) editor.showsShortcuts = false;
  ImGui::End();
}

}  // namespace heightstack
