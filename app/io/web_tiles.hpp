// Places the tiles of web maps on the Web Mercator grid by their names.
#pragma once

#include <filesystem>
#include <optional>

#include "app/raster/georeference.hpp"

namespace heightstack {

struct WebTile {
  int zoom = 0;
  int x = 0;
  int y = 0;                   ///< Rows count southward.
  std::filesystem::path root;  ///< The folder that holds the whole set.
  std::string label;           ///< The text around the numbers in its name.
};

/// Recognises `Z/X/Y.EXT`, `Z/X/Y.LABEL.EXT`, `Z-X-Y.EXT` and `Z_X_Y.EXT`. Where colours are known to encode heights,
/// dots may also part the numbers, and text may surround them. Elsewhere such names are often dates or versions.
std::optional<WebTile> webTileNamed(const std::filesystem::path& file, bool isEncoded);

/// Returns a tile's place if a picture of this size can be a tile: square, 256 to 1024 pixels a side, with a border of
/// up to 2. Throws FileError in a build without GDAL.
std::optional<Georeference> placeOf(const WebTile& tile, Size size);

/// Returns whether a name is a number as web tiles have them, without leading zeros.
bool isTileNumber(std::string_view name);

}  // namespace heightstack
