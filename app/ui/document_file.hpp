// Where the open document came from, and whether another program has changed its stack file.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "app/io/inputs.hpp"
#include "app/support/file_watcher.hpp"

namespace heightstack {

struct Origin {
  /// Notes the state of a stack file, and so must come before that is read.
  static Origin of(const Inputs& inputs);

  std::string name = "Untitled";
  std::filesystem::path folder = ".";  ///< Where the document's files are likely to be.
  /// It is unset until the document has been saved, unless that was opened from a stack file of the user's.
  std::optional<std::filesystem::path> file;
  Inputs inputs;
  WatchedFile seen;
  FileStamp known = seen.stamp;  ///< The file's stamp when it last held nothing new to the user.
};

class DocumentFile {
 public:
  /// `wake` is called on another thread when the file has changed.
  explicit DocumentFile(std::function<void()> wake) : watcher_(std::move(wake)) {}

  const Origin& origin() const { return origin_; }
  void setOrigin(Origin origin);

  /// Returns whether the file has changed and can be reloaded. If the document `isModified`, that is a conflict
  /// instead.
  bool takeChange(bool isModified);
  bool hasConflict() const { return hasConflict_; }
  /// Ends any conflict, and watches the file from its present state.
  void markSeen();
  /// Says that the user has what the file held when it was last seen, or has turned it down.
  void markKnown() { origin_.known = origin_.seen.stamp; }
  /// Returns whether saving would replace text from another program that has been neither read nor turned down.
  bool wouldOverwrite() const;

 private:
  Origin origin_;
  bool hasConflict_ = false;
  FileWatcher watcher_;
};

}  // namespace heightstack
