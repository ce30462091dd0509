// What was last opened or saved, newest first. All windows share the list, and it is no loss if it cannot be kept.
#pragma once

#include <filesystem>
#include <vector>

namespace heightstack {

/// Returns the recent files that still exist.
std::vector<std::filesystem::path> recentFiles();

void noteRecentFile(const std::filesystem::path& path);

}  // namespace heightstack
