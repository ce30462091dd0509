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

}  // namespace heightstack
