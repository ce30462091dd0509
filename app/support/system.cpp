#include "app/support/system.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <fnmatch.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <system_error>
#include <thread>

#include "app/support/errors.hpp"

namespace heightstack {

namespace {

/// Finds a bundled file. A build tree has it beside the program, and an installation has it beside bin/.
std::filesystem::path bundled(const std::filesystem::path& relative) {
  const std::filesystem::path programFolder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  return (exists(programFolder / relative) ? programFolder : programFolder.parent_path()) / relative;
}

std::filesystem::path pathInVariable(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

/// Identifies the machine and the PID namespace, within which process ids are meaningful.
const std::string& machineTag() {
  static const std::string tag = [] {
    std::array<char, 256> host{};
    gethostname(host.data(), host.size() - 1);
    std::error_code unknown;
    const std::string numbering = std::filesystem::read_symlink("/proc/self/ns/pid", unknown).string();
    return fmt::format("{:x}-", std::hash<std::string>()(host.data() + numbering));
  }();
  return tag;
}

template <class Byte, class Transfer>
std::int64_t transferAt(std::FILE* file, std::uint64_t position, std::span<Byte> bytes, const Transfer& transfer) {
  std::size_t done = 0;
  while (done < bytes.size()) {
    const ssize_t count = transfer(fileno(file), &bytes[done], bytes.size() - done, position + done);
    if (count < 0) return -1;
    if (count == 0) break;
    done += count;
  }
  return done;
}

}  // namespace

std::filesystem::path sampleFolder() { return bundled("share/heightstack/sample"); }

void onInterruption(void (*clearUp)()) {
  std::signal(SIGXFSZ, SIG_IGN);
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
  void* handle = dlopen(bundled("lib/heightstack/lib" + module + ".so").c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* address = handle ? dlsym(handle, function) : nullptr;
  if (address == nullptr) throw std::runtime_error(dlerror());
  return address;
}

FileStamp stampOf(const std::filesystem::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return {};
  const auto nanoseconds = [](timespec time) { return time.tv_sec * 1'000'000'000 + time.tv_nsec; };
  return {{static_cast<std::int64_t>(status.st_ino), status.st_size, nanoseconds(status.st_mtim)},
          nanoseconds(status.st_ctim)};
}

std::filesystem::path stateFolder() {
  const std::filesystem::path state = pathInVariable("XDG_STATE_HOME");
  return (state.is_absolute() ? state : homeFolder() / ".local/state") / "heightstack";
}

std::filesystem::path homeFolder() { return pathInVariable("HOME"); }

std::filesystem::path scratchFolder() {
  const std::filesystem::path chosen = pathInVariable("TMPDIR");
  return chosen.empty() ? "/var/tmp" : chosen;
}

FileHandle openUnlinkedFile(const std::filesystem::path& folder) {
  std::string name = folder / ".heightstack-XXXXXX";
  const int descriptor = mkstemp(name.data());
  if (descriptor < 0) return nullptr;
  unlink(name.c_str());
  return FileHandle(fdopen(descriptor, "w+b"));
}

FileHandle openFile(const std::filesystem::path& path, const char* mode) {
  return FileHandle(std::fopen(path.c_str(), mode));
}

bool seekFile(std::FILE* file, std::uint64_t position) { return fseeko(file, position, SEEK_SET) == 0; }

std::uint64_t positionIn(std::FILE* file) { return ftello(file); }

FileHandle openFolder(const std::filesystem::path& folder) { return openFile(folder, "r"); }

bool moveFile(const std::filesystem::path& from, const std::filesystem::path& to, bool mayBeAbsent) {
  const int status = to.empty() ? std::remove(from.c_str()) : std::rename(from.c_str(), to.c_str());
  return status == 0 || (mayBeAbsent && (errno == ENOENT || errno == ENAMETOOLONG));
}

std::int64_t readFileAt(std::FILE* file, std::uint64_t position, std::span<std::byte> target) {
  return transferAt(file, position, target, pread);
}

std::int64_t writeFileAt(std::FILE* file, std::uint64_t position, std::span<const std::byte> bytes) {
  return transferAt(file, position, bytes, pwrite);
}

void releaseFileSpace(std::FILE* file, std::uint64_t position, std::uint64_t bytes) {
  fallocate(fileno(file), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, position, bytes);
}

std::uint64_t freeSpaceAt(const std::filesystem::path& folder) {
  std::error_code unknown;
  const std::filesystem::space_info disk = space(folder, unknown);
  return disk.capacity == 0 ? UINT64_MAX : disk.free;
}

std::size_t mostOpenFiles() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  const rlimit raised{limit.rlim_max, limit.rlim_max};
  return setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur;
}

std::string processTag() { return machineTag() + std::to_string(getpid()); }

bool hasEnded(std::string_view tag) {
  if (!tag.starts_with(machineTag())) return false;
  pid_t process = 0;
  std::from_chars(tag.data() + machineTag().size(), tag.data() + tag.size(), process);
  if (process <= 0) return false;
  if (kill(process, 0) != 0) return errno == ESRCH;
  // The process may be a zombie, which has ended but which its parent has not yet reaped.
  std::string status;
  std::getline(std::ifstream(fmt::format("/proc/{}/stat", process)), status);
  return status.contains(") Z ");
}

std::size_t runStepsDetached(std::size_t count, const std::function<bool(std::size_t)>& step) {
  void* shared = mmap(nullptr, sizeof(count), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) return 0;
  auto* done = static_cast<std::size_t*>(shared);
  const pid_t child = fork();
  if (child == 0) {
    setsid();  // A new session is not hit by a signal to the parent's process group.
    while (*done < count && step(*done)) ++*done;
    _exit(0);
  }
  while (child > 0 && waitpid(child, nullptr, 0) < 0 && errno == EINTR) continue;
  const std::size_t succeeded = *done;
  munmap(shared, sizeof(count));
  return succeeded;
}

bool tryToLock(std::FILE* file) { return flock(fileno(file), LOCK_EX | LOCK_NB) == 0; }

void waitToLock(std::FILE* file) { flock(fileno(file), LOCK_EX); }

bool isTerminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

bool matchesGlob(const std::string& name, const std::string& glob) {
  return fnmatch(glob.c_str(), name.c_str(), FNM_CASEFOLD) == 0;
}

bool isWritable(const std::filesystem::path& path) { return access(path.c_str(), W_OK) == 0; }

bool isReadable(const std::filesystem::path& path) { return access(path.c_str(), R_OK) == 0; }

std::string lastSystemError() { return std::generic_category().message(errno); }

}  // namespace heightstack
