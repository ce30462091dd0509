// The side panel, which edits the workspace's stack, and the banner that shows its errors.
#pragma once

#include "app/ui/widget_places.hpp"
#include "app/ui/workspace.hpp"

namespace heightstack {

/// In window coordinates.
float panelWidth();

struct PanelRequests {
  bool browse = false;
  bool frameAll = false;
};

PanelRequests showPanel(Workspace& workspace, WidgetPlaces& places);

void showError(Workspace& workspace, WidgetPlaces& places);

}  // namespace heightstack
