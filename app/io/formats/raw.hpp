// Reads and writes headerless samples, north row first: `.r16`, `.r32`, and `.raw` of 8, 16 or 32 bits.
#pragma once

#include "app/io/formats.hpp"

namespace heightstack {

ReaderPointer openRaw(Source source);
/// Reads the raster that `header` describes from byte `start` on.
ReaderPointer openBareSamples(InputFile file, RasterHeader header, std::uint64_t start, std::endian order);

WriterPointer openRawWriter(OutputFile& file, const OutputHeader& header);

}  // namespace heightstack
