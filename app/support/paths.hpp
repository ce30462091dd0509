// Interprets paths as people type them.
#pragma once

#include <filesystem>
#include <string>

namespace heightstack {

/// Replaces a leading `~/` with the home folder, as a shell would. Throws FileError if there is no home folder.
std::filesystem::path withHomeExpanded(const std::filesystem::path& typed);

/// Returns whether some part of the path is a Windows drive or network share, such as `C:\maps` or `C:/maps`.
bool isWindowsPath(const std::filesystem::path& path);

/// Returns text to append to "No such file", such as a name that differs only in letter case. It may be empty.
std::string hintForMissing(const std::filesystem::path& path);

}  // namespace heightstack
