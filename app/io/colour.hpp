// Heights from red, green and blue.
#pragma once

#include <filesystem>

#include "app/raster/reader.hpp"
#include "app/stack/stack.hpp"

namespace heightstack {

/// Whether the channels agree within 4% of full scale. It reads only as far as the first pixel in colour.
bool isGrey(RasterReader& colour);

/// Reads a colour raster from its red. Reading throws FileError where it is not grey.
ReaderPointer asGrey(ReaderPointer colour, std::filesystem::path path);

/// One channel by itself. Such pictures pack unrelated maps, so their alpha is no coverage. Throws FileError.
ReaderPointer channelOf(ReaderPointer source, Channel channel, const std::filesystem::path& path);

/// Metres from 8-bit colours.
ReaderPointer decoded(ReaderPointer colour, Encoding encoding);

}  // namespace heightstack
