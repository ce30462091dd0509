// Golden Software's grids. The text form is read here, several times as fast as GDAL reads it, and the rest by GDAL.
#pragma once

#include "app/io/formats.hpp"

namespace heightstack {

bool isSurferText(std::string_view head);
ReaderPointer openSurferText(Source source);

}  // namespace heightstack
