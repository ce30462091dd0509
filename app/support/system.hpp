// What the program asks of the operating system beyond the standard library. Host memory is in kernels/cpu.
#pragma once

#include <array>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "app/support/file_handle.hpp"

/// Marks the one function by which a module is entered.
#define HEIGHTSTACK_MODULE_ENTRY extern "C" __attribute__((visibility("default")))

namespace heightstack {

/// The folder of the bundled sample, found beside the running program.
std::filesystem::path sampleFolder();

/// On Ctrl-C or a request to end, calls this on a thread of its own, and then ends by that signal. Call it before any
/// other thread starts. It also makes a limit on file size an error like a full disk.
void onInterruption(void (*clearUp)());

/// Loads one of the program's modules, for good. Throws std::runtime_error.
void* functionInModule(const std::string& module, const char* function);

/// It changes whenever a file is written or replaced, and is all zeros for one that is not there.
struct FileStamp {
  /// Its number, size and time of writing, which a new name or new permissions leave alone.
  std::array<std::int64_t, 3> contents{};
  std::int64_t touched = 0;

  auto operator<=>(const FileStamp&) const = default;
};
FileStamp stampOf(const std::filesystem::path& path);
/// Unlike exists, it never throws.
inline bool isThere(const std::filesystem::path& path) { return stampOf(path) != FileStamp{}; }

/// Where the program keeps what it remembers between runs. It may not exist yet.
std::filesystem::path stateFolder();

/// The user's home folder, or nothing.
std::filesystem::path homeFolder();

/// That of TMPDIR, or else one that is on a disk, as /tmp often is not.
std::filesystem::path scratchFolder();
/// An empty file that has no name, and so is gone when it is closed or the program dies. Null on failure.
FileHandle openNameless(const std::filesystem::path& folder);

/// As fopen and its fellows, but with any name and any length. On failure, lastSystemError() says why.
FileHandle openFile(const std::filesystem::path& path, const char* mode);
bool seekFile(std::FILE* file, std::uint64_t position);
std::uint64_t positionIn(std::FILE* file);
/// To be locked.
FileHandle openFolder(const std::filesystem::path& folder);
/// In one step, over whatever is there. With nowhere to go, the file is removed. One that `mayBeAbsent` need not exist.
bool moveFile(const std::filesystem::path& from, const std::filesystem::path& to, bool mayBeAbsent);

/// Any thread may call these two, which pass by the file's buffer. They say how many bytes they moved, which are fewer
/// only at the end of the file, or -1 on failure.
std::int64_t readFileAt(std::FILE* file, std::uint64_t position, std::span<std::byte> target);
std::int64_t writeFileAt(std::FILE* file, std::uint64_t position, std::span<const std::byte> bytes);
/// Gives part of a file's space back to its disk, if the file system can.
void releaseFileSpace(std::FILE* file, std::uint64_t position, std::uint64_t bytes);

/// The bytes that are free on a folder's disk, or the most there can be if it does not say.
std::uint64_t freeSpaceAt(const std::filesystem::path& folder);

/// Raises the limit on open files as far as the system lets it, and gives it.
std::size_t mostOpenFiles();

/// Tells this process from any other that may share a folder, as letters, digits and hyphens.
std::string processTag();
/// Whether a tag is that of a process on this machine that has ended.
bool hasEnded(std::string_view tag);

/// Takes steps until one fails, in a process of its own, which finishes them even if this one is killed. Gives the
/// number that succeeded. A step may only make system calls.
std::size_t stepShielded(std::size_t count, const std::function<bool(std::size_t)>& step);

/// Takes a lock that ends when the file is closed, or its program dies. Says whether it was free.
bool tryToLock(std::FILE* file);
/// Takes the same lock, once it is free.
void waitToLock(std::FILE* file);

bool isTerminal(std::FILE* stream);

/// Shell-style matching of a file's name against `*`, `?` and `[...]`, whatever the letter case.
bool matchesGlob(const std::string& name, const std::string& glob);

/// If not, lastSystemError() says why.
bool isWritable(const std::filesystem::path& path);
bool isReadable(const std::filesystem::path& path);

/// Why this thread's last system call failed, such as "Permission denied".
std::string lastSystemError();

}  // namespace heightstack
