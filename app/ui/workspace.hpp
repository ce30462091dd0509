// What the window has open: a document that panels edit, its file, and the terrain that shows it.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "app/io/inputs.hpp"
#include "app/stack/document.hpp"
#include "app/ui/document_file.hpp"
#include "app/ui/grid_tracker.hpp"
#include "app/ui/live_terrain.hpp"
#include "app/ui/recovery.hpp"

namespace heightstack {

/// Slow work runs on other threads, and a failure leaves what was open as it was. It needs a current GL context.
class Workspace {
 public:
  using Paths = std::vector<std::filesystem::path>;

  /// Starts to open the inputs. `wake` is called on another thread when there is news for advance().
  Workspace(Inputs inputs, Resources resources, std::function<void()> wake);

  /// These start on something else in place of what is open, modified or not. No paths give an empty stack.
  void open(Paths paths);
  void recover(std::unique_ptr<Recovery> recovery);
  /// Stops the work that progress() reports.
  void stopWork();

  /// Adds files and folders above the selected layer. Stamps start in the middle of the terrain.
  void addLayers(Paths paths, bool asStamps);
  /// Returns whether the document was saved. If not, error() says why.
  bool saveAs(const std::filesystem::path& path);
  bool hasUnsavedWork() const;
  bool wouldOverwrite() const { return file_.wouldOverwrite(); }
  /// Whether its file was changed by another program while there was unsaved work here.
  bool hasConflict() const { return file_.hasConflict(); }
  void settleConflict(bool reloads);
  /// Call this when the user has chosen to lose what is unsaved.
  void abandon() { recovery_->discard(); }

  struct Changes {
    bool opened = false;  ///< Another terrain has its first whole set of vertices.
    bool vertices = false;
  };
  /// Does a frame's share of the work. While an edit is `isDragging`, it is not yet a step to undo.
  Changes advance(bool isDragging);

  /// Whether advance() has more to do.
  bool isBusy() const {
    return request_ || opening_.isRunning() || recovery_->isKeeping() || (liveTerrain_ && liveTerrain_->isBusy());
  }
  /// Returns a share from 0 to 1 while files load, or slow filters run.
  std::optional<float> progress() const;

  Document& document() { return document_; }
  /// Null until something is open. Its terrain has the document's layers once advance() has run.
  LiveTerrain* liveTerrain() const { return liveTerrain_.get(); }
  const VertexBuffer* vertices() const { return liveTerrain_ ? liveTerrain_->vertices() : nullptr; }
  /// Returns the document's grid settings, or if they leave something open, ones that state the grid that it has.
  GridSettings statedGrid() const;
  /// The view is saved with the document, and is no part of its history. Opening or reloading a file may bring another.
  void setView(ViewSettings view) { view_ = std::move(view); }
  const ViewSettings& view() const { return view_; }
  std::optional<ViewSettings> takeOpenedView() { return std::exchange(openedView_, std::nullopt); }
  /// Returns the document with statedGrid() and the view.
  Stack stackToSave() const;
  const Resources& resources() const { return resources_; }

  const std::optional<std::filesystem::path>& file() const { return file_.origin().file; }
  const std::filesystem::path& folder() const { return file_.origin().folder; }
  /// Returns what the document was opened from, or last saved as.
  const Inputs& inputs() const { return file_.origin().inputs; }
  const std::string& name() const { return file_.origin().name; }

  const std::string& error() const { return error_; }
  void setError(std::string message) { error_ = std::move(message); }

 private:
  /// With no origin, it is the document that is open, on another grid.
  struct Opened {
    ResidentTerrain terrain;
    std::optional<Origin> origin;
    std::optional<Stack> saved;  ///< What the file holds, if that is not what was opened.
  };
  using Opening = std::function<Opened(Progress&)>;

  void request(Opening opening);
  void cancelOpening();
  void freeMemoryForOpening();
  void requestInputs(Inputs inputs);
  void requestGrid();
  void followOpening();
  void adopt(Opened opened);
  void followGrid();
  bool updateLiveTerrain(bool isDragging);
  void keepForRecovery();

  Inputs options_;
  Resources resources_;
  std::function<void()> wake_;
  Document document_;
  DocumentFile file_;
  ViewSettings view_;
  std::optional<ViewSettings> openedView_;
  std::string error_;
  std::string fileError_;  ///< A copy of the error, while that is about the stack file.

  std::unique_ptr<LiveTerrain> liveTerrain_;
  GridTracker grid_;
  bool isRegridding_ = false;
  bool justOpened_ = false;
  std::size_t shownRevision_ = 0;
  std::optional<std::size_t> retriedRevision_;
  Stack leaving_;  ///< The document as it was when something else began to open.

  std::unique_ptr<Recovery> recovery_ = std::make_unique<Recovery>();
  std::unique_ptr<Recovery> recovering_;
  std::size_t keptRevision_ = 0;
  bool recoveryFailed_ = false;
  Opening request_;  ///< It starts once a cancelled opening has stopped.
  Job<Opened> opening_;
};

}  // namespace heightstack
