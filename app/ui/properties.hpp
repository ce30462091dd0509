// The tabs that edit settings. Each fills the current ImGui window.
#pragma once

#include "app/ui/editor.hpp"

namespace heightstack {

/// Shows the settings of the selected layer.
void showLayerTab(Editor& editor);

/// Shows the grid, the memory layout, and how the last build went.
void showTerrainTab(Editor& editor);

}  // namespace heightstack
