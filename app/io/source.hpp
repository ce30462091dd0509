// Reads a file, or a set of tiles, as one raster.
#pragma once

#include <vector>

#include "app/io/tile_places.hpp"

namespace heightstack {

struct SourcePlan {
  std::filesystem::path path;  ///< The path that messages name.
  RasterHeader header;         ///< The header of the whole set. Its georeference may be replaced before it is opened.
  std::vector<Tile> tiles;     ///< A single file counts as one tile.
  std::vector<Tile> zones;     ///< These are read in place of the tiles if the cell size changes with latitude.
  ReadHints hints;
  std::optional<Georeference> geoGrid;  ///< The grid on which georeferenced tiles were placed.
};

/// Reads the files' headers, and the borders of tiles that are placed by name. Throws FileError.
SourcePlan planSource(const RasterSource& source, const ReadHints& hints);

/// The plan must outlive the reader.
ReaderPointer openSource(const SourcePlan& source);

}  // namespace heightstack
