// Reads Netpbm grey maps, in text or binary, with any maxval.
#pragma once

#include "app/io/formats.hpp"

namespace heightstack {

bool isPgm(std::string_view head);
ReaderPointer openPgm(Source source);

}  // namespace heightstack
