// What the program asks of the operating system, apart from the bytes of files.
#pragma once

#include <array>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <string>

namespace heightstack {

/// The folder of the bundled sample, found beside the running program.
std::filesystem::path sampleFolder();

/// On Ctrl-C or a request to end, calls this on a thread of its own, and then ends by that signal. Call it before any
/// other thread starts.
void onInterruption(void (*clearUp)());

/// Loads one of the program's modules, for good. Throws std::runtime_error.
void* functionInModule(const std::string& module, const char* function);

/// It changes whenever a file is written or replaced, and is all zeros for one that is not there.
using FileStamp = std::array<std::int64_t, 4>;
FileStamp stampOf(const std::filesystem::path& path);
/// Unlike exists, it never throws.
inline bool isThere(const std::filesystem::path& path) { return stampOf(path) != FileStamp{}; }

/// Where the program keeps what it remembers between runs. It may not exist yet.
std::filesystem::path stateFolder();

/// Takes a lock that ends when the file is closed, or its program dies. Says whether it was free.
bool tryToLock(std::FILE* file);

bool isTerminal(std::FILE* stream);

/// Shell-style matching of a file's name against `*`, `?` and `[...]`, whatever the letter case.
bool matchesGlob(const std::string& name, const std::string& glob);

/// If not, lastSystemError() says why.
bool isWritable(const std::filesystem::path& path);
bool isReadable(const std::filesystem::path& path);

/// Why this thread's last system call failed, such as "Permission denied".
std::string lastSystemError();

}  // namespace heightstack
