#pragma once

#include "app/ui/dialogs.hpp"
#include "app/ui/widget_places.hpp"
#include "app/ui/workspace.hpp"

namespace heightstack {

/// What the panels and the menus share.
struct Editor {
  explicit Editor(Workspace& opened) : workspace(opened), dialogs(opened) {}

  Workspace& workspace;
  Dialogs dialogs;
  WidgetPlaces places;
  bool startsRenaming = false;  ///< The selected layer.
  bool togglesMask = false;     ///< Between the selected layer's mask and the colours that the terrain had.
  bool showsShortcuts = false;
  bool showsExport = false;
  bool isExporting = false;
  bool quits = false;

  Document& document() const { return workspace.document(); }
  /// Of the terrain on screen.
  Grid grid() const {
    return workspace.liveTerrain() ? workspace.liveTerrain()->terrain().grid() : Grid{{2, 2}, 4096, 4096};
  }
  HeightRange heights() const { return workspace.vertices() ? workspace.vertices()->heights() : HeightRange{}; }
  /// Null in the moment between an edit and the terrain's following it, if the layer is no longer the same.
  const LayerPlan* planOf(std::size_t layer) const {
    if (workspace.liveTerrain() == nullptr) return nullptr;
    const Terrain& terrain = workspace.liveTerrain()->terrain();
    return terrain.stack().layers.size() == document().stack().layers.size() ? &terrain.plan().layers[layer] : nullptr;
  }
};

}  // namespace heightstack
