// Where the tiles of a set lie.
#pragma once

#include <filesystem>
#include <vector>

#include "app/raster/reader.hpp"
#include "app/stack/stack.hpp"

namespace heightstack {

struct SourcePlan;

struct Tile {
  std::filesystem::path file;
  RasterHeader header;
  Rect place;          ///< Its cells within the set.
  std::string member;  ///< Of the file, if that is an archive.
  /// Set where this stands for all the tiles of one cell size, which are joined first and then resampled together.
  std::shared_ptr<const SourcePlan> zone;
};

/// Reads the files' headers, in parallel. An archive gives a tile for each heightmap in it.
std::vector<Tile> tilesOf(std::span<const std::filesystem::path> files, const ReadHints& hints);

/// Whether all are georeferenced, with one CRS and cell size. In degrees, the width of a cell may change with latitude.
bool shareCells(std::span<const Tile> tiles);
/// And no two overlap by more than a tenth of the smaller.
bool areGeoreferencedTiles(std::span<const Tile> tiles);
/// Whether their cells are equally wide, as far as files round them.
bool haveSameCellWidth(const Tile& a, const Tile& b);

/// These set each tile's place, from (0, 0) at the set's north-west. Borders that tiles share count once.
/// Georeferenced tiles are placed on the cells of the first, which must be the finest.
void placeByGeoreference(std::vector<Tile>& tiles);
void placeByName(std::vector<Tile>& tiles, const ReadHints& hints);

}  // namespace heightstack
