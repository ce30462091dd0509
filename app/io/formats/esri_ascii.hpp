// Reads and writes Esri ASCII grids. Their CRS is in a `.prj` beside them.
#pragma once

#include "app/io/formats.hpp"

namespace heightstack {

bool isEsriAscii(std::string_view head);
ReaderPointer openEsriAscii(Source source);
WriterPointer openEsriAsciiWriter(OutputFile& file, const OutputHeader& header);

}  // namespace heightstack
