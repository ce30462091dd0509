#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>

#include "app/support/file_handle.hpp"

namespace heightstack {

/// A budget of host memory for rasters, with a scratch file for those that do not fit. Any thread may use it.
class SpillPool : public std::enable_shared_from_this<SpillPool> {
 public:
  /// A claim gives its bytes back when its last copy is destroyed.
  using Claim = std::shared_ptr<void>;

  /// The pool must be held by a shared_ptr.
  explicit SpillPool(std::size_t bytes) : bytes_(bytes), left_(bytes) {}

  /// Returns null if too little memory is left.
  Claim claim(std::size_t bytes);
  bool has(std::size_t bytes) const { return bytes <= left_; }
  std::size_t claimed() const { return bytes_ - left_; }
  /// Returns how many bytes of a spilled raster to work on at a time.
  std::size_t pieceBytes() const;

  /// Reserves bytes of the scratch file, and sets `position` to their start. It, read and write throw FileError.
  Claim claimOnDisk(std::uint64_t bytes, std::uint64_t& position);
  void read(std::uint64_t position, std::span<std::byte> target) const;
  void write(std::uint64_t position, std::span<const std::byte> bytes) const;

 private:
  std::size_t bytes_;
  std::atomic<std::size_t> left_;
  std::mutex mutex_;
  FileHandle file_;
  std::uint64_t end_ = 0;
};

}  // namespace heightstack
