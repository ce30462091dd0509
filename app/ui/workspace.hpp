// What the window has open: a document that panels edit, its file, and the terrain that shows it.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/io/inputs.hpp"
#include "app/stack/document.hpp"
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
  void cancelLoading();

  /// Adds files and folders above the selected layer. Stamps start in the middle of the terrain.
  void addLayers(Paths paths, bool asStamps);
  /// Gives a layer, or one table of its mask, another file. Other layers whose files are missing follow, if they lie
  /// beside it.
  void relink(std::size_t layer, std::optional<std::size_t> mask, const std::filesystem::path& path);

  /// Says whether it was saved. If not, error() says why.
  bool saveAs(const std::filesystem::path& path);
  bool hasUnsavedWork() const;
  /// Whether saving would replace text from another program that has not been read, nor turned down.
  bool wouldOverwrite() const;
  /// Whether its file was changed by another program while there was unsaved work here.
  bool hasConflict() const { return hasConflict_; }
  void settleConflict(bool reloads);
  /// For when the user has chosen to lose what is unsaved.
  void abandon() { recovery_->discard(); }

  struct Changes {
    bool opened = false;  ///< Another terrain has its first whole set of vertices.
    bool vertices = false;
  };
  /// Does a frame's share of the work. While an edit is `isDragging`, it is not yet a step to undo.
  Changes advance(bool isDragging);

  /// Whether advance() has more to do.
  bool isBusy() const { return request_ || opening_.isRunning() || (liveTerrain_ && liveTerrain_->isBusy()); }
  /// From 0 to 1, while files load.
  std::optional<float> loadingProgress() const;

  Document& document() { return document_; }
  /// Null until something is open. Its terrain has the document's layers once advance() has run.
  LiveTerrain* liveTerrain() const { return liveTerrain_.get(); }
  const VertexBuffer* vertices() const { return liveTerrain_ ? liveTerrain_->vertices() : nullptr; }
  /// The document's settings, or if they leave something open, ones that state the grid that it has.
  GridSettings statedGrid() const;
  /// The document, with those.
  Stack stackToSave() const;
  const Resources& resources() const { return resources_; }

  /// Unset until it has been saved, unless it was opened from a stack file of the user's.
  const std::optional<std::filesystem::path>& file() const { return origin_.file; }
  /// Where its files are likely to be.
  const std::filesystem::path& folder() const { return origin_.folder; }
  /// What it was opened from, or last saved as.
  const Inputs& inputs() const { return origin_.inputs; }
  const std::string& name() const { return origin_.name; }

  const std::string& error() const { return error_; }
  void setError(std::string message) { error_ = std::move(message); }

 private:
  struct Origin {
    std::string name = "Untitled";
    std::filesystem::path folder = ".";
    std::optional<std::filesystem::path> file;
    Inputs inputs;
    WatchedFile seen;
    FileStamp known = seen.stamp;  ///< When the file last held nothing new to the user.
  };
  /// With no origin, it is the document that is open, on another grid.
  struct Opened {
    ResidentTerrain terrain;
    std::optional<Origin> origin;
    std::optional<Stack> saved;  ///< If that is not what was opened.
  };
  using Opening = std::function<Opened(Progress&)>;

  static Origin originOf(const Inputs& inputs);
  void request(Opening opening);
  void freeMemoryForOpening();
  void requestInputs(Inputs inputs);
  void requestGrid();
  void leaveGrid();
  void followOpening();
  void adopt(Opened opened);
  void followFile();
  void followGrid();
  bool updateLiveTerrain(bool isDragging);
  void keepForRecovery();

  Inputs options_;
  Resources resources_;
  std::function<void()> wake_;
  Document document_;
  Origin origin_;
  std::string error_;
  std::string fileError_;  ///< The error, while it is the stack file's.
  bool hasConflict_ = false;

  std::unique_ptr<LiveTerrain> liveTerrain_;
  std::vector<GridSettings>
      sameGrids_;  ///< Settings that the terrain's grid satisfies, the one that it was given first.
  std::optional<std::size_t> gridLayers_;  ///< How many files had a say in it, if others may yet.
  bool isRegridding_ = false;
  bool justOpened_ = false;
  std::size_t stagedRevision_ = 0;
  std::optional<std::size_t> retriedRevision_;
  Stack leaving_;  ///< As it was when something else began to open.

  std::unique_ptr<Recovery> recovery_ = std::make_unique<Recovery>();
  std::unique_ptr<Recovery> recovering_;
  std::size_t keptRevision_ = 0;
  bool recoveryFailed_ = false;
  FileWatcher watcher_;
  Opening request_;  ///< To start once a cancelled one has stopped.
  Job<Opened> opening_;
};

}  // namespace heightstack
