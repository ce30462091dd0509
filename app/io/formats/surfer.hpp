// Reads Surfer's text grids, several times as fast as GDAL does. GDAL reads the binary ones.
#pragma once

#include "app/io/formats.hpp"

namespace heightstack {

bool isSurferText(std::string_view head);
ReaderPointer openSurferText(Source source);

}  // namespace heightstack
