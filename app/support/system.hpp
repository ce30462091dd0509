// Wraps the calls to the operating system that the standard library lacks. Host memory is in kernels/cpu.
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

/// Returns the folder of the bundled sample, found beside the running program.
std::filesystem::path sampleFolder();
/// Returns the folder of the stack files that new terrains start from.
inline std::filesystem::path templateFolder() { return sampleFolder().parent_path() / "templates"; }

/// On Ctrl-C or a request to end, runs `clearUp` on a thread of its own, and then ends the program by that signal. It
/// must be called before any other thread starts. It also makes a limit on file size an error like a full disk.
void onInterruption(void (*clearUp)());

/// Loads one of the program's modules, which is never unloaded, and returns a function in it. Throws
/// std::runtime_error.
void* functionInModule(const std::string& module, const char* function);

/// A stamp changes whenever its file is written or replaced. It is all zeros for a file that does not exist.
struct FileStamp {
  /// The inode, size and modification time, which renaming or changing permissions leaves alone.
  std::array<std::int64_t, 3> contents{};
  std::int64_t touched = 0;

  auto operator<=>(const FileStamp&) const = default;
};
FileStamp stampOf(const std::filesystem::path& path);
/// Returns whether a file exists. Unlike std::filesystem::exists, it never throws.
inline bool isThere(const std::filesystem::path& path) { return stampOf(path) != FileStamp{}; }

/// Returns the folder in which the program keeps state between runs. It may not exist yet.
std::filesystem::path stateFolder();

/// Returns the user's home folder, or an empty path.
std::filesystem::path homeFolder();

/// Returns TMPDIR, or else /var/tmp, since /tmp is often in memory.
std::filesystem::path scratchFolder();
/// Opens an empty, unlinked file, which vanishes when it is closed or the program dies. Returns null on failure.
FileHandle openUnlinkedFile(const std::filesystem::path& folder);

/// These wrap fopen, fseek and ftell for files of any name and length. On failure, lastSystemError() says why.
FileHandle openFile(const std::filesystem::path& path, const char* mode);
bool seekFile(std::FILE* file, std::uint64_t position);
std::uint64_t positionIn(std::FILE* file);
/// Opens a folder so that it can be locked.
FileHandle openFolder(const std::filesystem::path& folder);
/// Renames a file atomically, or removes it if `to` is empty. If `mayBeAbsent` is set, a missing file is no failure.
bool moveFile(const std::filesystem::path& from, const std::filesystem::path& to, bool mayBeAbsent);

/// readFileAt and writeFileAt bypass the file's buffer, and any thread may call them. They return the number of bytes
/// moved, which falls short only at the end of the file, or -1 on failure.
std::int64_t readFileAt(std::FILE* file, std::uint64_t position, std::span<std::byte> target);
std::int64_t writeFileAt(std::FILE* file, std::uint64_t position, std::span<const std::byte> bytes);
/// Gives part of a file's space back to its disk, if the file system can.
void releaseFileSpace(std::FILE* file, std::uint64_t position, std::uint64_t bytes);

/// Returns the free bytes on a folder's disk, or UINT64_MAX if the disk does not say.
std::uint64_t freeSpaceAt(const std::filesystem::path& folder);

/// Raises the limit on open files as far as the system allows, and returns it.
std::size_t mostOpenFiles();

/// Returns letters, digits and hyphens that tell this process from any other that may share a folder.
std::string processTag();
/// Returns whether a tag is that of a process on this machine that has ended.
bool hasEnded(std::string_view tag);

/// Runs steps until one fails, in a child process that finishes them even if this one is killed. Returns the number
/// that succeeded. A step may only make system calls.
std::size_t runStepsDetached(std::size_t count, const std::function<bool(std::size_t)>& step);

/// Takes a lock if it is free, and returns whether it was. The lock ends when the file is closed or the program dies.
bool tryToLock(std::FILE* file);
/// Waits for the lock of tryToLock, and takes it.
void waitToLock(std::FILE* file);

bool isTerminal(std::FILE* stream);

/// Matches a name against a shell pattern of `*`, `?` and `[...]`, whatever the letter case.
bool matchesGlob(const std::string& name, const std::string& glob);

/// If isWritable or isReadable returns false, lastSystemError() says why.
bool isWritable(const std::filesystem::path& path);
bool isReadable(const std::filesystem::path& path);

/// Returns why this thread's last system call failed, such as "Permission denied".
std::string lastSystemError();

}  // namespace heightstack
