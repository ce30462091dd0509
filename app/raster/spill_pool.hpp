#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>

#include "app/support/file_handle.hpp"

namespace heightstack {

/// Host memory for samples that could wait on disk instead, and a file for those that must. Any thread may use it.
class SpillPool : public std::enable_shared_from_this<SpillPool> {
 public:
  /// Gives its bytes back when the last copy goes.
  using Claim = std::shared_ptr<void>;

  /// It must be held by a shared_ptr.
  explicit SpillPool(std::size_t bytes) : bytes_(bytes), left_(bytes) {}

  /// Null if there is too little left.
  Claim claim(std::size_t bytes);
  bool has(std::size_t bytes) const { return bytes <= left_; }
  std::size_t claimed() const { return bytes_ - left_; }
  /// How much of a raster on disk to work on at a time.
  std::size_t pieceBytes() const;

  /// Sets `position` to the start of so many bytes of the file. These three throw FileError.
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
