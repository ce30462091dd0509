// Downloads that are still zipped, gzipped or tarred. GDAL reads them in place.
#pragma once

#include <vector>

#include "app/io/formats.hpp"

namespace heightstack {

/// The members that hold heights, in natural order, or the one that `variable` names. Previews and the quality layers
/// of the usual products are left out. Throws FileError, which is NotAHeightmap if there is none.
std::vector<std::string> heightmapsInArchive(const std::filesystem::path& archive, const std::string& variable);

ReaderPointer openArchive(Source source);

}  // namespace heightstack
