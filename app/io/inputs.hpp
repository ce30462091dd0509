// What folders and files mean as a stack.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "app/stack/stack.hpp"

namespace heightstack {

/// Folders and heightmap files, bottom first, with the options that were given for them.
struct Inputs {
  std::vector<std::filesystem::path> paths;
  std::vector<std::string> excludes;  ///< Globs of names to leave out of folders.
  LayerSettings layerDefaults;        ///< Each layer starts as a copy of this.
  Stack stackDefaults;                ///< The stack starts as a copy of this.
};

/// Throws FileError for a path that is missing, or a folder that holds no heightmap.
Stack stackOf(const Inputs& inputs);

/// Whether a file of this name is a layer or a mask when it lies in an input folder.
bool isHeightmapName(const std::filesystem::path& file);

/// Throws FileError if writing `output` would replace an input, or add a layer to an input folder.
void refuseOutputAmongInputs(const std::filesystem::path& output, const Inputs& inputs, const Stack& stack);

}  // namespace heightstack
