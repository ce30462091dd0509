// What folders and files mean as a stack.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "app/stack/stack_file.hpp"

namespace heightstack {

/// Options that override the top level of a stack file.
struct StackOptions {
  GridSettings grid;
  std::optional<Layout> layout;
  std::optional<int> layerLimit;
  std::optional<std::filesystem::path> clip;      ///< An outline, outside which the result has voids.
  std::function<void(ViewSettings&)> adjustView;  ///< If set, it applies the typed options of the view.
};

/// Folders, heightmaps and stack files, bottom first, with the options that were given for them.
struct Inputs {
  std::vector<std::filesystem::path> paths;
  std::vector<std::string> excludes;  ///< The globs of names to leave out of folders.
  LayerDefaults layerDefaults;
  StackOptions stackDefaults;
  std::vector<std::string> overrides;  ///< The overrides, each as LAYER.KEY=VALUE.

  /// Returns the stack file, if it is the only input.
  std::optional<std::filesystem::path> stackFile() const;
};

/// Throws FileError for a path that is missing, a folder that holds no heightmap, or a mistake in a stack file.
Stack stackOf(const Inputs& inputs);

/// Returns the inputs' layers, for adding to the top of another stack.
std::vector<LayerSettings> layersOf(const Inputs& inputs);

/// Names each set of tiles by its folder, where the folder gives the same tiles, as a stack file should.
void nameTilesByFolder(Stack& stack);

/// Returns whether a file of this name is a layer or a mask when it lies in an input folder.
bool isHeightmapName(const std::filesystem::path& file);

}  // namespace heightstack
