// Reads and writes PNG. Samples are read as they are stored, whatever gamma or colour profile the file declares.
#pragma once

#include "app/io/formats.hpp"

namespace heightstack {

bool isPng(std::string_view head);
ReaderPointer openPng(Source source);

WriterPointer openPngWriter(OutputFile& file, const OutputHeader& header);

}  // namespace heightstack
