#include "app/support/system.hpp"

#include <dlfcn.h>
#include <fnmatch.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <system_error>
#include <thread>

#include "app/support/errors.hpp"

namespace heightstack {

namespace {

/// A build tree has such files beside the program, and an installation beside bin/.
std::filesystem::path bundled(const std::filesystem::path& relative) {
  const std::filesystem::path programFolder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  return (exists(programFolder / relative) ? programFolder : programFolder.parent_path()) / relative;
}

}  // namespace

std::filesystem::path sampleFolder() { return bundled("share/heightstack/sample"); }

void onInterruption(void (*clearUp)()) {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    // What nohup or a shell has told the program to ignore stays ignored.
    struct sigaction action{};
    if (sigaction(number, nullptr, &action) == 0 && action.sa_handler != SIG_IGN) sigaddset(&signals, number);
  }
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread([signals, clearUp] {
    int number = 0;
    sigwait(&signals, &number);
    clearUp();
    pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
    std::raise(number);
  }).detach();
}

void* functionInModule(const std::string& module, const char* function) {
  void* handle = dlopen(bundled("lib/heightstack/" + module).c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* address = handle ? dlsym(handle, function) : nullptr;
  if (address == nullptr) throw std::runtime_error(dlerror());
  return address;
}

FileStamp stampOf(const std::filesystem::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return {};
  const auto nanoseconds = [](timespec time) { return time.tv_sec * 1'000'000'000 + time.tv_nsec; };
  return {static_cast<std::int64_t>(status.st_ino), status.st_size, nanoseconds(status.st_mtim),
          nanoseconds(status.st_ctim)};
}

std::filesystem::path stateFolder() {
  const auto variable = [](const char* name) {
    return std::filesystem::path(std::getenv(name) ? std::getenv(name) : "");
  };
  const std::filesystem::path state = variable("XDG_STATE_HOME");
  return (state.is_absolute() ? state : variable("HOME") / ".local/state") / "heightstack";
}

bool tryToLock(std::FILE* file) { return flock(fileno(file), LOCK_EX | LOCK_NB) == 0; }

bool isTerminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

bool matchesGlob(const std::string& name, const std::string& glob) {
  return fnmatch(glob.c_str(), name.c_str(), FNM_CASEFOLD) == 0;
}

bool isWritable(const std::filesystem::path& path) { return access(path.c_str(), W_OK) == 0; }

bool isReadable(const std::filesystem::path& path) { return access(path.c_str(), R_OK) == 0; }

std::string lastSystemError() { return std::generic_category().message(errno); }

}  // namespace heightstack
