// Which files of a folder make which rasters.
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

/// The name of the layer that an entry of this name masks, in lower case, if it is a mask.
std::optional<std::string> maskedName(const std::string& name);

/// Its own files, and those that its VRTs draw on, however deep.
std::vector<std::filesystem::path> filesBehind(const RasterSource& source);

/// A VRT over tiles that are among the files would count them twice.
void dropVrtsOverOthers(std::vector<std::filesystem::path>& files);

/// Joins the files that are named as tiles, and otherwise keeps their order.
std::vector<Entry> entriesAmong(const std::vector<std::filesystem::path>& files, const ReadHints& hints);

/// The tiles that a folder holds, or any other source as it is. Throws FileError.
RasterSource withTilesListed(const RasterSource& source, const ReadHints& hints);
/// The folder of a set of tiles, if it holds no other layer.
RasterSource asFolderIfWhole(const RasterSource& source, const ReadHints& hints);

/// With its sets of georeferenced tiles and those of its subfolders, in natural order. It remarks on whatever else may
/// hold heights.
std::vector<Entry> entriesIn(const std::filesystem::path& folder, const Inputs& inputs,
                             std::vector<std::string>& remarks);

}  // namespace heightstack
