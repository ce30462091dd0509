// Reads OpenEXR with half, float or integer channels, in scan lines or tiles, and writes it.
#pragma once

#include "app/io/formats.hpp"

namespace heightstack {

bool isExr(std::string_view head);
ReaderPointer openExr(Source source);

/// Writes floats, compressed without loss.
WriterPointer openExrWriter(OutputFile& file, const OutputHeader& header);

}  // namespace heightstack
