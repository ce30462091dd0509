#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/ui/widget_places.hpp"

namespace heightstack {

/// A dialog that walks the file system to choose a folder.
class FolderBrowser {
 public:
  void open(const std::filesystem::path& start);

  /// Call this in every frame. It gives a path in the frame in which one is chosen.
  std::optional<std::filesystem::path> show(WidgetPlaces& places);

 private:
  void enter(const std::filesystem::path& folder);
  void showEntries(WidgetPlaces& places);

  bool opening_ = false;
  std::filesystem::path folder_;
  std::array<char, 4096> typed_{};
  std::vector<std::string> entries_;  ///< The subfolders, then the heightmaps.
  std::size_t subfolders_ = 0;
  std::string problem_;
};

}  // namespace heightstack
