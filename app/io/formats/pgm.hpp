// Netpbm's grey maps, as text or binary, of any maxval.
#pragma once

#include "app/io/formats.hpp"

namespace heightstack {

bool isPgm(std::string_view head);
ReaderPointer openPgm(Source source);

}  // namespace heightstack
