// A file, or a set of tiles, as one raster.
#pragma once

#include <vector>

#include "app/io/tile_places.hpp"

namespace heightstack {

struct SourcePlan {
  std::filesystem::path path;  ///< To name it by.
  RasterHeader header;         ///< Of the whole. Its georeference may be replaced before it is opened.
  std::vector<Tile> tiles;     ///< A single file is one.
  std::vector<Tile> zones;     ///< In place of the tiles, where their cell size changes with latitude.
  ReadHints hints;
  std::optional<Georeference> geoGrid;  ///< On which georeferenced tiles were placed.
};

/// Reads headers, and of tiles placed by name, their borders. Throws FileError.
SourcePlan planSource(const RasterSource& source, const ReadHints& hints);

/// The plan must outlive the reader.
ReaderPointer openSource(const SourcePlan& source);

}  // namespace heightstack
