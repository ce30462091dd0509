// Bare samples, north row first: `.r16`, `.r32`, and `.raw` of 8 or 16 bits.
#pragma once

#include "app/io/formats.hpp"

namespace heightstack {

ReaderPointer openRaw(Source source);
WriterPointer openRawWriter(OutputFile& file, Size size);

}  // namespace heightstack
