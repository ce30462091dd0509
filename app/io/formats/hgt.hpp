// SRTM tiles: big-endian signed metres over one degree, whose south-west corner is in the file's name.
#pragma once

#include "app/io/formats.hpp"

namespace heightstack {

ReaderPointer openHgt(Source source);

}  // namespace heightstack
