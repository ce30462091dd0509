// The application's window: the terrain, the panel, and the input that moves them.
#pragma once

#include <memory>

#include "app/ui/folder_browser.hpp"
#include "app/ui/platform.hpp"
#include "app/ui/viewport.hpp"
#include "app/ui/workspace.hpp"

namespace heightstack {

class Window {
 public:
  /// Throws GlUnavailable. Trouble with the inputs is shown in the window instead.
  Window(Inputs inputs, Resources resources, ViewSettings view);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  /// Draws frames until the window is closed, and sleeps while nothing changes.
  void run();
  /// Takes in the events that have arrived, and draws one frame.
  void frame();

  Workspace& workspace() { return *workspace_; }
  const Shot& shot() const { return viewport_.shot(); }
  const WidgetPlaces& places() const { return places_; }

 private:
  void takeInput();
  void browse();
  void frameAll();
  void drawTerrain(bool verticesChanged);

  // The workspace starts first, so that files decode while the window opens, and is reset first, for its GL buffers.
  std::unique_ptr<Workspace> workspace_;
  Platform platform_;
  Viewport viewport_;
  FolderBrowser browser_;
  WidgetPlaces places_;
};

}  // namespace heightstack
