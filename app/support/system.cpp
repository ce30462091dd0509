#include "app/support/system.hpp"

#include <dlfcn.h>
#include <fnmatch.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "app/support/errors.hpp"

namespace heightstack {

namespace {

/// A build tree has such files beside the program, and an installation beside bin/.
std::filesystem::path bundled(const std::filesystem::path& relative) {
  const std::filesystem::path programFolder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  for (const std::filesystem::path& root : {programFolder, programFolder.parent_path()}) {
    if (exists(root / relative)) return root / relative;
  }
  throw FileError(programFolder / relative, "this part of the program is missing");
}

}  // namespace

std::filesystem::path sampleFolder() { return bundled("share/heightstack/sample"); }

void* functionInModule(const std::string& module, const char* function) {
  void* handle = dlopen(bundled("lib/heightstack/" + module).c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* address = handle ? dlsym(handle, function) : nullptr;
  if (address == nullptr) throw std::runtime_error(dlerror());
  return address;
}

bool isTerminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

bool matchesGlob(const std::string& name, const std::string& glob) {
  return fnmatch(glob.c_str(), name.c_str(), FNM_CASEFOLD) == 0;
}

bool isWritable(const std::filesystem::path& path) { return access(path.c_str(), W_OK) == 0; }

bool isReadable(const std::filesystem::path& path) { return access(path.c_str(), R_OK) == 0; }

std::string lastSystemError() { return std::generic_category().message(errno); }

}  // namespace heightstack
