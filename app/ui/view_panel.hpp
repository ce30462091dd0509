// The controls of the view.
#pragma once

#include <span>

#include "app/ui/viewport.hpp"
#include "app/ui/widget_places.hpp"

namespace heightstack {

/// Fills the current ImGui window.
void showViewTab(Viewport& viewport, WidgetPlaces& places);

struct ViewShortcut {
  const char* input;
  const char* effect;
};

/// Returns the inputs that the viewport responds to, for a list of shortcuts.
std::span<const ViewShortcut> viewShortcuts();

}  // namespace heightstack
