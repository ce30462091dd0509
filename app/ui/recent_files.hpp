// The files and folders that the window offers first. All windows share them, and it is no loss if they cannot be kept.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace heightstack {

/// Returns the files that were last opened or saved and still exist, newest first.
std::vector<std::filesystem::path> recentFiles();

void noteRecentFile(const std::filesystem::path& path);

/// These keep one folder for each purpose between runs, and none for an empty name.
std::optional<std::filesystem::path> rememberedFolder(const std::string& purpose);
void rememberFolder(const std::string& purpose, const std::filesystem::path& folder);

struct NamedFolder {
  std::string name;
  std::filesystem::path folder;
};

/// Returns those that exist of the home folder, its standard folders, and the places of drives.
std::vector<NamedFolder> usualFolders();

}  // namespace heightstack
