// Reads downloads that are still zipped, gzipped or tarred, without unpacking them.
#pragma once

#include <vector>

#include "app/io/formats.hpp"

namespace heightstack {

/// Returns the members that hold heights, in natural order, or those that the hints' `variable` names. Previews and
/// quality layers are left out. Throws FileError, which is NotAHeightmap if no member can be read.
std::vector<std::string> heightmapsInArchive(const std::filesystem::path& archive, const ReadHints& hints);

ReaderPointer openArchive(Source source);

}  // namespace heightstack
