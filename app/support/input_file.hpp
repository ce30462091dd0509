#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "app/support/file_handle.hpp"

namespace heightstack {

/// Each call fills the target with the next bytes and returns their count, which falls short only at the end.
using ByteStream = std::function<std::size_t(std::span<std::byte> target)>;

/// A regular file, read through a buffer. Every failure is a FileError.
class InputFile {
 public:
  explicit InputFile(std::filesystem::path path);

  const std::filesystem::path& path() const { return path_; }
  std::uint64_t size() const { return size_; }
  std::uint64_t position() const;
  void seek(std::uint64_t position);

  /// Fills the target, or fails because the file is cut short.
  void read(std::span<std::byte> target);
  /// Returns the number of bytes read, which falls short only at the end of the file.
  std::size_t readSome(std::span<std::byte> target);
  /// Works like readSome at a given offset. Any thread may call it, and position() does not change.
  std::size_t readAt(std::uint64_t position, std::span<std::byte> target) const;
  /// Returns up to `count` bytes from the start of the file, and leaves the file rewound.
  std::string head(std::size_t count);

  [[noreturn]] void fail(const std::string& cause) const;
  [[noreturn]] void failAsTruncated() const;

 private:
  std::filesystem::path path_;
  std::uint64_t size_ = 0;
  std::vector<char> buffer_;
  FileHandle file_;
};

}  // namespace heightstack
