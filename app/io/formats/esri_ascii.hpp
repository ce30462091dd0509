// Esri's ASCII grids, with the CRS in a `.prj` beside them.
#pragma once

#include "app/io/formats.hpp"

namespace heightstack {

bool isEsriAscii(std::string_view head);
ReaderPointer openEsriAscii(Source source);
WriterPointer openEsriAsciiWriter(OutputFile& file, const OutputHeader& header);

/// The one that exists, in either letter case, or else the one to write.
std::filesystem::path projectionPathOf(const std::filesystem::path& grid);

}  // namespace heightstack
