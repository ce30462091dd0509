// The application's window: the terrain, the panels around it, and the input that goes to each.
#pragma once

#include <memory>

#include "app/ui/editor.hpp"
#include "app/ui/export_window.hpp"
#include "app/ui/layer_list.hpp"
#include "app/ui/platform.hpp"
#include "app/ui/toolbox.hpp"
#include "app/ui/viewport.hpp"

namespace heightstack {

class Window {
 public:
  /// Throws GlUnavailable. Trouble with the inputs is shown in the window instead.
  Window(Inputs inputs, Resources resources);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  /// Draws frames until the window is closed, and sleeps while nothing changes.
  void run();
  /// Takes in the events that have arrived, and draws one frame.
  void frame();

  Workspace& workspace() { return *workspace_; }
  Viewport& viewport() { return viewport_; }
  const RenderView& renderView() const { return viewport_.renderView(); }
  const WidgetPlaces& places() const { return editor_.places; }
  bool isBusy() const { return workspace_->isBusy() || exports_.isBusy() || Platform::hasQueuedInput(); }
  bool isClosing() const { return editor_.quits; }

 private:
  /// Gives the area that they leave, in ImGui's coordinates.
  Rect showPanels();
  void showBars(Rect top, Rect bottom);
  /// Shows the edge of a panel, which can be dragged. `sign` is -1 if dragging it to the left widens the panel.
  void showSplitter(const char* name, Rect place, float& ems, float sign);
  void showTabs();
  /// Passes the view between the viewport and the workspace.
  void followView();
  void takeDrops();
  void followMask(std::span<const std::size_t> used, const std::vector<LayerKey>& keys);
  void drawTerrain(bool verticesChanged, bool editing);

  // The workspace starts first, so that files decode while the window opens, and is reset first, for its GL buffers.
  std::unique_ptr<Workspace> workspace_;
  Platform platform_;
  Viewport viewport_;
  Editor editor_;
  LayerList layers_;
  Toolbox tools_;
  ExportWindow exports_;
  float listEms_ = 15;  ///< The widths of the panels.
  float settingsEms_ = 18.5f;
  Colouring colouringWithoutMask_ = Colouring::materials;
  std::optional<std::size_t> lastSelected_;
};

}  // namespace heightstack
