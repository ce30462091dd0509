#pragma once

#include <cstdint>
#include <filesystem>
#include <mutex>
#include <span>
#include <string_view>

#include "app/support/file_handle.hpp"

namespace heightstack {

/// Throws FileError unless a file can be written here, so that a long job fails before it starts.
void checkWritable(const std::filesystem::path& path);

/// For a program that is about to end: removes every file that has not been committed, and lets no other be.
void abandonOutputs();
/// While it is held, abandonOutputs waits, so that files which belong together are committed together.
std::unique_lock<std::recursive_mutex> commitTogether();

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
  [[noreturn]] void fail(const std::string& cause) const;

  std::filesystem::path path_;
  std::filesystem::path target_;  ///< Where a symbolic link at the path leads.
  std::filesystem::path temporary_;
  FileHandle file_;
};

}  // namespace heightstack
