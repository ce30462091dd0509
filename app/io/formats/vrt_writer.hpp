#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "app/gis/gis.hpp"
#include "app/io/formats.hpp"

namespace heightstack {

/// The text of a VRT that lays tiles, which lie beside it, together as a raster with this header.
std::string vrtTextOf(const std::filesystem::path& path, const OutputHeader& whole, std::span<const GisPiece> tiles);

/// Whether `t.vrt` draws on the tiles `t_x0_y0` and on, and nothing else, whoever last wrote it.
bool joinsOnlyItsTiles(const std::filesystem::path& path);

/// Whether a file is such a text, and no other program has changed it.
bool isOwnVrt(const std::filesystem::path& path);

}  // namespace heightstack
