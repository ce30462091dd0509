// Reads heights from rasters in colour.
#pragma once

#include <filesystem>

#include "app/raster/reader.hpp"
#include "app/stack/stack.hpp"

namespace heightstack {

/// Returns whether the channels agree within 4% of full scale. It reads only as far as the first pixel in colour.
bool isGrey(RasterReader& colour);

/// Reads a colour raster's red channel. Reading throws FileError at the first row that is not grey.
ReaderPointer asGrey(ReaderPointer colour, std::filesystem::path path);

/// Reads one channel alone. Alpha is not taken as coverage, since such pictures pack unrelated maps. Throws FileError.
ReaderPointer channelOf(ReaderPointer source, Channel channel, const std::filesystem::path& path);

/// Decodes Terrain-RGB or Terrarium colours to metres.
ReaderPointer decoded(ReaderPointer colour, Encoding encoding);

}  // namespace heightstack
