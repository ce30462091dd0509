#pragma once

#include "app/ui/dialogs.hpp"
#include "app/ui/widget_places.hpp"
#include "app/ui/workspace.hpp"

namespace heightstack {

enum class ToolKind : std::uint8_t { select, road, river, ridge, pad, sculpt, mask, outline, section };

/// A point of one of a layer's editable paths.
struct PointAddress {
  std::size_t layer = 0;
  std::size_t path = 0;
  std::size_t index = 0;

  bool operator==(const PointAddress&) const = default;
};

/// The state that the panels and the menus share.
struct Editor {
  explicit Editor(Workspace& opened) : workspace(opened), dialogs(opened) {}

  Workspace& workspace;
  Dialogs dialogs;
  WidgetPlaces places;
  ToolKind tool = ToolKind::select;
  std::optional<PointAddress> point;  ///< The point that was clicked last, which may be gone.
  bool startsRenaming = false;        ///< Whether renaming of the selected layer is to start.
  bool togglesMask = false;           ///< Whether to switch between the selected layer's mask and the previous colours.
  bool showsShortcuts = false;
  bool showsExport = false;
  std::optional<Preset> exportsFor;  ///< The engine whose whole set of files is to be written.
  bool showsMaterials = false;       ///< Whether the view is to switch to the materials.
  bool isExporting = false;
  bool quits = false;

  Document& document() const { return workspace.document(); }
  /// Returns the grid of the terrain on screen.
  Grid grid() const {
    return workspace.liveTerrain() ? workspace.liveTerrain()->terrain().grid() : Grid{{2, 2}, 4096, 4096};
  }
  HeightRange heights() const { return workspace.vertices() ? workspace.vertices()->heights() : HeightRange{}; }
  /// Returns a layer's plan, or null if an edit has changed the number of layers and the terrain has not yet followed.
  const LayerPlan* planOf(std::size_t layer) const {
    if (workspace.liveTerrain() == nullptr) return nullptr;
    const Terrain& terrain = workspace.liveTerrain()->terrain();
    return terrain.stack().layers.size() == document().stack().layers.size() ? &terrain.plan().layers[layer] : nullptr;
  }
};

}  // namespace heightstack
