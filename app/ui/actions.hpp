// What the user can ask for, declared once for the menus, the keys and the list of shortcuts.
#pragma once

#include <string_view>

#include "app/ui/editor.hpp"
#include "app/ui/platform.hpp"

namespace heightstack {

/// Draws the menu bar, and returns its height.
float showMenuBar(Editor& editor);
/// Draws the items of one menu, in whatever popup is open.
void showMenuItems(Editor& editor, std::string_view menu);
void takeShortcuts(Editor& editor, const Platform& platform);
void showShortcuts(Editor& editor);
void askToQuit(Editor& editor);

}  // namespace heightstack
