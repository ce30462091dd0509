// Groups the files of a folder into layers and masks.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "app/io/folder_files.hpp"

namespace heightstack {

/// A layer or a mask: one file, or a set of tiles.
struct Entry {
  std::string name;
  RasterSource source;
};

/// Returns the lower-case name of the layer that an entry of this name masks, or nothing if it is not a mask.
std::optional<std::string> maskedName(const std::string& name);

/// Returns a source's own files, and the sources of its VRTs at any depth.
std::vector<std::filesystem::path> filesBehind(const RasterSource& source);

/// Removes each VRT whose tiles are among the files, since it would count them twice.
void dropVrtsOverOthers(std::vector<std::filesystem::path>& files);

/// Joins the files that are named as tiles, and otherwise keeps their order.
std::vector<Entry> entriesAmong(const std::vector<std::filesystem::path>& files, const ReadHints& hints);

/// Lists the tiles of a source that is a folder, and returns any other source unchanged. Throws FileError.
RasterSource withTilesListed(const RasterSource& source, const ReadHints& hints);
/// Returns the folder of a set of tiles if it holds no other layer, and otherwise the source unchanged.
RasterSource asFolderIfWhole(const RasterSource& source, const ReadHints& hints);

/// Returns the layers and masks of a folder in natural order, including the tile sets of its subfolders. It adds a
/// remark for whatever else may hold heights.
std::vector<Entry> entriesIn(const std::filesystem::path& folder, const Inputs& inputs,
                             std::vector<std::string>& remarks);

}  // namespace heightstack
