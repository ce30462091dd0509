#pragma once

#include "app/io/formats.hpp"

namespace heightstack {

bool isBmp(std::string_view head);
ReaderPointer openBmp(Source source);

}  // namespace heightstack
