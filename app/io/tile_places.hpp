// Works out where the tiles of a set lie.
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
  Rect place;          ///< The tile's cells within the set.
  std::string member;  ///< The member to read, if the file is an archive.
  /// If set, this tile stands for all the tiles of one cell size, which are joined first and then resampled together.
  std::shared_ptr<const SourcePlan> zone;
};

/// Reads the files' headers, in parallel. An archive gives a tile for each heightmap in it.
std::vector<Tile> tilesOf(std::span<const std::filesystem::path> files, const ReadHints& hints);

/// Returns whether all tiles are georeferenced, with one CRS and cell size. In degrees, a cell's width may change with
/// latitude.
bool shareCells(std::span<const Tile> tiles);
/// Returns whether shareCells holds, and no two tiles overlap by more than a tenth of the smaller.
bool areGeoreferencedTiles(std::span<const Tile> tiles);
/// Returns whether two tiles have equally wide cells, allowing for rounding.
bool haveSameCellWidth(const Tile& a, const Tile& b);

/// placeByGeoreference and placeByName set each tile's place, from (0, 0) at the set's north-west corner. Shared
/// borders count once. Georeferenced tiles are placed on the cells of the first, which must be the finest.
void placeByGeoreference(std::vector<Tile>& tiles);
void placeByName(std::vector<Tile>& tiles, const ReadHints& hints);

}  // namespace heightstack
