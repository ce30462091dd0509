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

/// Where writing to a path leads, through any symbolic links. That file need not exist yet. Throws FileError.
std::filesystem::path targetOf(const std::filesystem::path& path);

/// Throws FileError unless a file can be written here, so that a long job fails before it starts.
void checkWritable(const std::filesystem::path& path);

/// For a program that is about to end: removes every file that has not been committed, and lets no other be.
void abandonOutputs();

/// Where the companion of a file lies while the two are being replaced, and after that was cut short.
std::filesystem::path stagingPathOf(const std::filesystem::path& companion, const std::filesystem::path& file);

/// A file written under a temporary name. Until commit(), whatever is at its path stays whole.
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
  std::filesystem::path target_;  ///< Where a symbolic link at the path leads.
  std::filesystem::path temporary_;
  FileHandle file_;
};

/// Puts whole files in the place of old ones: all of them, even if the program is killed meanwhile.
/// If the machine itself stops, no file is left beside a companion that describes another.
class Commit {
 public:
  /// A file that says what another means. With no replacement it is removed.
  struct Companion {
    std::filesystem::path path;
    OutputFile* replacement = nullptr;
  };
  /// With nowhere to go, a file is removed.
  struct Move {
    std::filesystem::path from;
    std::filesystem::path to;
    const OutputFile* file = nullptr;  ///< That it is for. With none, there need be nothing to move.
    bool isStaging = false;
  };

  /// The files must outlive it.
  void add(OutputFile& file, std::span<const Companion> companions = {});
  void remove(const std::filesystem::path& path) { removals_.push_back(path); }
  /// What run() would do, going by the files that are there now.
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
};

}  // namespace heightstack
