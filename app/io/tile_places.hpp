// Where the tiles of a set lie.
#pragma once

#include <filesystem>
#include <vector>

#include "app/raster/reader.hpp"
#include "app/stack/stack.hpp"

namespace heightstack {

struct Tile {
  std::filesystem::path file;
  RasterHeader header;
  Rect place;  ///< Its cells within the set.
};

/// Reads the files' headers, in parallel.
std::vector<Tile> tilesOf(std::span<const std::filesystem::path> files, const ReadHints& hints);

/// Whether all are georeferenced, with one CRS and cell size.
bool shareCells(std::span<const Tile> tiles);
/// And no two overlap by more than a tenth of the smaller.
bool areGeoreferencedTiles(std::span<const Tile> tiles);

/// These set each tile's place, from (0, 0) at the set's north-west. Borders that tiles share count once.
void placeByGeoreference(std::vector<Tile>& tiles);
void placeByName(std::vector<Tile>& tiles, const ReadHints& hints);

}  // namespace heightstack
