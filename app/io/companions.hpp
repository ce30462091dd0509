// The files beside a raster that is written.
#pragma once

#include <filesystem>
#include <optional>

#include "app/io/formats.hpp"

namespace heightstack {

/// Commits a raster that is whole together with its companion, and removes what described the file that it replaces.
/// Gives the companion's path, if there is one. `sidecar` gains the place.
std::optional<std::filesystem::path> commitWithCompanion(OutputFile& raster, Companion companion, Sidecar sidecar,
                                                         const std::optional<Georeference>& place);

}  // namespace heightstack
