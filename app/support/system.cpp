#include "app/support/system.hpp"

#include <fnmatch.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "app/support/errors.hpp"

namespace heightstack {

std::filesystem::path sampleFolder() {
  const std::filesystem::path programFolder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  const std::filesystem::path sample = "share/heightstack/sample";
  // A build tree has it beside the program, and an installation beside bin/.
  for (const std::filesystem::path& root : {programFolder, programFolder.parent_path()}) {
    if (is_directory(root / sample)) return root / sample;
  }
  throw FileError(programFolder / sample, "the bundled sample is missing; name a folder of heightmaps instead");
}

bool isTerminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

bool matchesGlob(const std::string& name, const std::string& glob) {
  return fnmatch(glob.c_str(), name.c_str(), FNM_CASEFOLD) == 0;
}

bool isWritable(const std::filesystem::path& path) { return access(path.c_str(), W_OK) == 0; }

std::string lastSystemError() { return std::generic_category().message(errno); }

}  // namespace heightstack
