// The tabs that edit settings. Each fills the current ImGui window.
#pragma once

#include "app/ui/editor.hpp"

namespace heightstack {

/// Shows the settings of the selected layer.
void showLayerTab(Editor& editor);

/// Shows how many layers take part, their memory layout and the time of buildTerrain, and the button that adds a layer.
void showStackSummary(Editor& editor);

/// Shows the grid, the processor, and the notes of the last build.
void showTerrainTab(Editor& editor);

}  // namespace heightstack
