// Recognises what is not a layer of its folder but may hold heights, so that it gets a remark.
#pragma once

#include <filesystem>

namespace heightstack {

/// Returns whether a file only describes another, as a world file or a header does.
bool isSidecarName(const std::filesystem::path& file);

/// Returns whether a file without a heightmap's extension could still hold heights. Documents, vectors and sidecars
/// cannot, and text can only if it looks like a grid.
bool mayHoldHeights(const std::filesystem::path& file);

bool isZarrStore(const std::filesystem::path& folder);

/// Returns whether some file with a heightmap's extension lies within a few levels of a folder.
bool holdsHeightmapsBeneath(const std::filesystem::path& folder);

}  // namespace heightstack
