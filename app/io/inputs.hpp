// What folders and files mean as a stack.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "app/stack/stack_file.hpp"

namespace heightstack {

/// Options that beat the top level of a stack file.
struct StackOptions {
  GridSettings grid;
  std::optional<Layout> layout;
  std::optional<int> layerLimit;
};

/// Folders, heightmaps and stack files, bottom first, with the options that were given for them.
struct Inputs {
  std::vector<std::filesystem::path> paths;
  std::vector<std::string> excludes;  ///< Globs of names to leave out of folders.
  LayerDefaults layerDefaults;
  StackOptions stackDefaults;
  std::vector<std::string> overrides;  ///< Each LAYER.KEY=VALUE.

  /// The stack file, if that is all there is.
  std::optional<std::filesystem::path> stackFile() const;
};

/// Throws FileError for a path that is missing, a folder that holds no heightmap, or a mistake in a stack file.
Stack stackOf(const Inputs& inputs);

/// The layers of those inputs, for the top of another stack.
std::vector<LayerSettings> layersOf(const Inputs& inputs);

/// Names each set of tiles by its folder, where that says the same, as a stack file should.
void nameTilesByFolder(Stack& stack);

/// Whether a file of this name is a layer or a mask when it lies in an input folder.
bool isHeightmapName(const std::filesystem::path& file);

}  // namespace heightstack
