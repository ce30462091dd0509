#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "app/gis/gis.hpp"
#include "app/io/formats.hpp"

namespace heightstack {

/// Returns the text of a VRT that joins tiles in its own folder into a raster with this header.
std::string vrtTextOf(const std::filesystem::path& path, const OutputHeader& whole, std::span<const GisPiece> tiles);

/// Returns whether the only sources of `t.vrt` are tiles named like `t_x0_y0`, whichever program wrote it.
bool joinsOnlyItsTiles(const std::filesystem::path& path);

/// Returns whether this program wrote a VRT, and no other has rewritten it.
bool isOwnVrt(const std::filesystem::path& path);

}  // namespace heightstack
