#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

#include "app/support/file_handle.hpp"

namespace heightstack {

/// Throws FileError for a path that would make a folder or a file named like a Windows drive.
void refuseWindowsPath(const std::filesystem::path& path);

/// Returns the file that writing to a path would change, through any symbolic links. It need not exist yet. Throws
/// FileError.
std::filesystem::path targetOf(const std::filesystem::path& path);

/// Throws FileError unless a file can be written here, so that a long job fails before it starts.
void checkWritable(const std::filesystem::path& path);

/// Keeps every commit to a file's folder waiting, in this process too, until the handle is closed.
FileHandle lockFolderOf(const std::filesystem::path& file);

/// Removes every uncommitted file, and blocks all further commits. The program must be about to exit.
void abandonOutputs();

/// Returns the path at which a file's companion waits while both are replaced. It stays there if that is interrupted.
std::filesystem::path stagingPathOf(const std::filesystem::path& companion, const std::filesystem::path& file);

/// A file that is written under a temporary name. Any file at its path is untouched until commit().
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  const std::filesystem::path& path() const { return path_; }

  void write(std::span<const std::byte> bytes);
  void writeAt(std::uint64_t position, std::span<const std::byte> bytes);
  void write(std::string_view text) { write(std::as_bytes(std::span(text))); }

  /// Reports a full disk now, so that of several files none is committed before all are whole.
  void close();
  void commit();

 private:
  friend class Commit;
  [[noreturn]] void fail(const std::string& cause) const;

  std::filesystem::path path_;
  std::filesystem::path target_;  ///< The path with its symbolic links resolved.
  std::filesystem::path temporary_;
  FileHandle file_;
};

/// Replaces old files with finished ones. All are replaced, even if the program is killed meanwhile. If the machine
/// itself stops, no file is left beside a companion that describes another.
class Commit {
 public:
  /// A file that describes another, such as a sidecar. It is removed if it has no replacement.
  struct Companion {
    std::filesystem::path path;
    OutputFile* replacement = nullptr;
  };
  /// A rename, or a removal if `to` is empty.
  struct Move {
    std::filesystem::path from;
    std::filesystem::path to;
    const OutputFile* file = nullptr;  ///< The output that this move serves. If it is null, `from` may be absent.
    bool isStaging = false;
  };

  /// The files must outlive the commit.
  void add(OutputFile& file, std::span<const Companion> companions = {});
  void remove(const std::filesystem::path& path) { removals_.push_back(path); }
  /// Spares run() its child process, which slows a large program for a moment. A kill may then stop it half way.
  void stayInProcess() { detaches_ = false; }
  /// Returns the moves that run() would make, given the files that exist now.
  std::vector<Move> moves() const;
  /// Runs in the same folder take turns, so that the files of one never mingle with those of another.
  void run();

 private:
  struct Entry {
    OutputFile* file;
    std::vector<Companion> companions;
  };

  static void addMoves(const Entry& entry, std::vector<Move>& moves);

  std::vector<Entry> entries_;
  std::vector<std::filesystem::path> removals_;
  std::vector<std::filesystem::path> temporaries_;
  bool detaches_ = true;
};

}  // namespace heightstack
