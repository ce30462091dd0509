#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "app/ui/recent_files.hpp"
#include "app/ui/widget_places.hpp"

namespace heightstack {

/// A dialog that walks the file system to choose a file or a folder.
class FileBrowser {
 public:
  struct Request {
    std::string title;
    std::filesystem::path folder;
    /// If unset, the dialog chooses an existing heightmap, stack file or folder.
    std::optional<std::string> nameToSave;
    std::function<void(const std::filesystem::path&)> onChoice;
    /// If set, the dialog starts where a choice was last made under this name, and in `folder` only if none was.
    std::string rememberedAs;
    bool listsVectors = false;
  };

  void open(Request request);
  bool isOpen() const { return request_.has_value(); }

  /// Call this in every frame.
  void show(WidgetPlaces& places);

 private:
  void enter(const std::filesystem::path& folder);
  void showFolderLine(WidgetPlaces& places);
  void showPlaces(WidgetPlaces& places);
  /// Returns whether a file was chosen by a double click.
  bool showEntries(WidgetPlaces& places);
  /// Returns the chosen path, unless another step is needed, such as entering a folder or agreeing to replace a file.
  std::optional<std::filesystem::path> choice(bool saves, bool entersFolders);

  std::optional<Request> request_;
  bool opening_ = false;
  std::filesystem::path folder_;
  std::string typedFolder_;
  std::string newFolder_;
  std::vector<NamedFolder> usualFolders_;
  std::string name_;
  std::vector<std::string> entries_;  ///< The subfolders, then the files.
  std::size_t subfolders_ = 0;
  std::string problem_;
  std::filesystem::path toReplace_;
};

}  // namespace heightstack
