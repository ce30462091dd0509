#pragma once

#include <filesystem>

#include "app/raster/reader.hpp"
#include "app/stack/stack.hpp"

namespace heightstack {

/// Opens a heightmap of any format, with its sidecar, as one plane of samples and perhaps alpha. Throws FileError.
ReaderPointer openRaster(const std::filesystem::path& path, const ReadHints& hints);

/// Opens a picture with its colours, its alpha and its place, in the order of its stored rows. Throws FileError.
ReaderPointer openPicture(const std::filesystem::path& path);

}  // namespace heightstack
