// Remarks on what a folder holds that may be a DEM, and is not among its layers.
#pragma once

#include <filesystem>

namespace heightstack {

/// Whether a file only says what another means, as a world file or a header does.
bool isSidecarName(const std::filesystem::path& file);

/// For a file that has no heightmap's extension: whether it could hold heights all the same. Documents, vectors and
/// sidecars cannot, and text can only if it looks like a grid.
bool mayHoldHeights(const std::filesystem::path& file);

bool isZarrStore(const std::filesystem::path& folder);

/// Whether some file with a heightmap's extension lies within a few levels of a folder.
bool holdsHeightmapsBeneath(const std::filesystem::path& folder);

}  // namespace heightstack
