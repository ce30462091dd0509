// Which files of a folder make which rasters.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "app/io/inputs.hpp"

namespace heightstack {

/// A layer or a mask: one file, or a set of tiles.
struct Entry {
  std::string name;
  RasterSource source;
};

bool isExcluded(const std::filesystem::path& file, const Inputs& inputs);

/// The name of the layer that an entry of this name masks, in lower case, if it is a mask.
std::optional<std::string> maskedName(const std::string& name);

/// Excluded ones too, in natural order.
std::vector<std::filesystem::path> heightmapsIn(const std::filesystem::path& folder);

/// Its own files, and those that its VRTs draw on.
std::vector<std::filesystem::path> filesBehind(const RasterSource& source);

/// Joins the tiles among some files, and otherwise keeps their order. Georeferenced tiles are named after their folder.
std::vector<Entry> entriesAmong(const std::vector<std::filesystem::path>& files, const ReadHints& hints);

/// With the tile sets of its subfolders, in natural order.
std::vector<Entry> entriesIn(const std::filesystem::path& folder, const Inputs& inputs);

}  // namespace heightstack
