// Decides which files of a folder may be layers or masks. folders.hpp groups them into rasters.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "app/io/inputs.hpp"

namespace heightstack {

/// Returns a folder's subfolders, or else its files, in no order and without the hidden ones. Throws FileError.
std::vector<std::filesystem::path> listing(const std::filesystem::path& folder, bool folders);

bool isExcluded(const std::filesystem::path& file, const Inputs& inputs);

/// Returns the files that are named as heightmaps, in natural order, even if they are excluded. ArcInfo grids and web
/// tiles count, though they lie in subfolders.
std::vector<std::filesystem::path> heightmapsIn(const std::filesystem::path& folder);

/// Returns the heightmaps that are not excluded, not a VRT over the others, and not of a lesser zoom. An archive or
/// other container that holds no heights is left out with a remark.
std::vector<std::filesystem::path> candidatesIn(const std::filesystem::path& folder, const Inputs& inputs,
                                                std::vector<std::string>& remarks);

/// Returns the readable subfolders in natural order, less those that are excluded or that heightmapsIn covers.
std::vector<std::filesystem::path> subfoldersOf(const std::filesystem::path& folder, const Inputs& inputs);

/// Removes each georeferenced quality layer or preview whose model is among the files. Returns whether there was any.
bool dropAuxiliaryLayers(std::vector<std::filesystem::path>& files, const ReadHints& hints,
                         std::vector<std::string>& remarks);

/// Returns whether a file that is named as a web tile also has a tile's size and place. An unreadable file counts as a
/// tile, so that its fault is reported with its set.
bool isWebTile(const std::filesystem::path& file, const ReadHints& hints);

/// Returns the sources of a VRT, and nothing for any other file.
std::vector<std::filesystem::path> vrtSourcesOf(const std::filesystem::path& file);
/// Returns whether a file is a VRT with a source in this folder.
bool isVrtOver(const std::filesystem::path& file, const std::filesystem::path& folder);

}  // namespace heightstack
