// The steps that need an answer first: opening, saving, whatever would lose unsaved work, and ambiguous layers.
#pragma once

#include <functional>
#include <memory>

#include "app/ui/file_browser.hpp"
#include "app/ui/workspace.hpp"

namespace heightstack {

class Dialogs {
 public:
  using Step = std::function<void()>;

  /// Starts by offering any work that a crash has left behind.
  explicit Dialogs(Workspace& workspace) : workspace_(workspace), abandoned_(Recovery::abandoned()) {}

  /// Takes the step once the user has saved what is unsaved, or agreed to lose it.
  void guard(Step step);
  void open(const Workspace::Paths& paths);
  void browseToOpen();
  void browseToAdd(bool asStamps);
  /// Adds the layer, with the chosen file as that of its shape.
  void browseForShapes(LayerSettings layer);
  void browseToRelink(std::size_t layer, std::optional<std::size_t> mask);
  void save(const Step& then = {});
  void saveAs(const Step& then = {});

  bool isOpen() const { return browser_.isOpen() || guarded_ || overwriting_ || abandoned_ || ambiguity(); }
  /// Call this in every frame.
  void show(WidgetPlaces& places);

 private:
  void showQuestion(WidgetPlaces& places);
  void showOverwriting(WidgetPlaces& places);
  void showRecovery(WidgetPlaces& places);
  std::optional<Ambiguity> ambiguity() const;
  void showAmbiguity(WidgetPlaces& places, const Ambiguity& ambiguity);

  Workspace& workspace_;
  FileBrowser browser_;
  Step guarded_;
  Step overwriting_;  ///< The step that follows a save once overwriting is confirmed.
  std::unique_ptr<Recovery> abandoned_;
  Range typedRange_ = defaultRange;
};

/// Shows the workspace's error, or its conflict with its file, along the top of an area of the window.
void showBanner(Workspace& workspace, Rect area, WidgetPlaces& places);

}  // namespace heightstack
