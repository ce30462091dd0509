#pragma once

#include <filesystem>

#include "app/raster/reader.hpp"

namespace heightstack {

/// Reads a colour raster from its red. Reading throws FileError where the channels differ by over 4% of full scale.
ReaderPointer asGrey(ReaderPointer colour, std::filesystem::path path);

}  // namespace heightstack
