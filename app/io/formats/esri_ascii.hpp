// Esri's ASCII grids, with the CRS in a `.prj` beside them.
#pragma once

#include "app/io/formats.hpp"

namespace heightstack {

bool isEsriAscii(std::string_view head);
ReaderPointer openEsriAscii(Source source);
WriterPointer openEsriAsciiWriter(OutputFile& file, const OutputHeader& header);

}  // namespace heightstack
