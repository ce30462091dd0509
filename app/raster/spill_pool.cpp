#include "app/raster/spill_pool.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "app/support/errors.hpp"
#include "app/support/system.hpp"
#include "kernels/backend.hpp"

namespace heightstack {
namespace {

[[noreturn]] void failOnDisk(const std::string& cause) {
  throw FileError(scratchFolder(), fmt::format("what does not fit in memory cannot be kept here: {}; name another "
                                               "folder in TMPDIR, or allow more ⟨memory⟩",
                                               cause));
}

}  // namespace

SpillPool::Claim SpillPool::claim(std::size_t bytes) {
  const std::scoped_lock lock(mutex_);
  if (!has(bytes)) return nullptr;
  left_ -= bytes;
  return {this, [spillPool = shared_from_this(), bytes](void* /*itself*/) { spillPool->left_ += bytes; }};
}

std::size_t SpillPool::pieceBytes() const { return std::clamp<std::size_t>(bytes_ / 4, 1, 32 << 20); }

SpillPool::Claim SpillPool::claimOnDisk(std::uint64_t bytes, std::uint64_t& position) {
  const std::scoped_lock lock(mutex_);
  if (!file_) file_ = openUnlinkedFile(scratchFolder());
  if (!file_) failOnDisk(lastSystemError());
  if (const std::uint64_t free = freeSpaceAt(scratchFolder()); bytes > free)
    failOnDisk(fmt::format("it takes {}, and the disk has space for {}", describeBytes(bytes), describeBytes(free)));
  position = std::exchange(end_, end_ + roundUp<std::uint64_t>(bytes, 4096));
  return {this, [spillPool = shared_from_this(), position, bytes](void* /*itself*/) {
            releaseFileSpace(spillPool->file_.get(), position, bytes);
          }};
}

void SpillPool::read(std::uint64_t position, std::span<std::byte> target) const {
  if (readFileAt(file_.get(), position, target) != std::ssize(target)) failOnDisk(lastSystemError());
}

void SpillPool::write(std::uint64_t position, std::span<const std::byte> bytes) const {
  if (writeFileAt(file_.get(), position, bytes) != std::ssize(bytes)) failOnDisk(lastSystemError());
}

}  // namespace heightstack
