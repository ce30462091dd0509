#include "app/ui/recent_files.hpp"

#include <fstream>
#include <string>

#include "app/support/system.hpp"

namespace heightstack {

std::vector<std::filesystem::path> recentFiles() {
  std::vector<std::filesystem::path> paths;
  std::ifstream list(stateFolder() / "recent");
  for (std::filesystem::path path; list >> path;) {
    if (std::error_code absent; exists(path, absent)) paths.push_back(path);
  }
  return paths;
}

void noteRecentFile(const std::filesystem::path& path) {
  constexpr std::size_t mostFiles = 10;
  std::error_code ignored;
  const std::filesystem::path newest = weakly_canonical(absolute(path), ignored);
  std::vector<std::filesystem::path> paths = recentFiles();
  std::erase(paths, newest);
  paths.insert(paths.begin(), newest);
  paths.resize(std::min(paths.size(), mostFiles));
  create_directories(stateFolder(), ignored);
  std::ofstream list(stateFolder() / "recent");
  for (const std::filesystem::path& recent : paths) list << recent << '\n';
}

std::optional<std::filesystem::path> rememberedFolder(const std::string& purpose) {
  std::filesystem::path folder;
  if (!purpose.empty()) std::ifstream(stateFolder() / "folders" / purpose) >> folder;
  return isThere(folder) ? std::optional(folder) : std::nullopt;
}

void rememberFolder(const std::string& purpose, const std::filesystem::path& folder) {
  if (purpose.empty()) return;
  std::error_code ignored;
  create_directories(stateFolder() / "folders", ignored);
  std::ofstream(stateFolder() / "folders" / purpose) << folder;
}

std::vector<NamedFolder> usualFolders() {
  const std::filesystem::path home = homeFolder();
  std::vector<NamedFolder> folders{{"Home", home}};
  for (const auto& [key, name] : {std::pair("DESKTOP", "Desktop"),
                                  {"DOCUMENTS", "Documents"},
                                  {"DOWNLOAD", "Downloads"},
                                  {"PICTURES", "Pictures"}}) {
    // Desktops give these folders names in the user's language, and list them in this file.
    std::filesystem::path folder = home / name;
    const std::string start = std::string("XDG_") + key + "_DIR=\"$HOME/";
    std::ifstream list(home / ".config/user-dirs.dirs");
    for (std::string line; std::getline(list, line);) {
      if (line.starts_with(start) && line.size() > start.size() + 1)
        folder = home / line.substr(start.size(), line.size() - start.size() - 1);
    }
    folders.push_back({folder.filename().string(), folder});
  }
  folders.insert(folders.end(), {{"Media", "/media"}, {"Mounts", "/mnt"}, {"Computer", "/"}});
  std::erase_if(folders, [](const NamedFolder& named) { return !isThere(named.folder); });
  return folders;
}

}  // namespace heightstack
