// Reads SRTM tiles, which hold big-endian signed metres over one degree. The file's name gives the south-west corner.
#pragma once

#include "app/io/formats.hpp"

namespace heightstack {

ReaderPointer openHgt(Source source);

}  // namespace heightstack
