// How much memory a job may take, and for what.
#pragma once

#include <filesystem>
#include <string>

#include "app/raster/reader.hpp"
#include "app/terrain/resources.hpp"

namespace heightstack {

/// Returns the bytes that a job may take on this back end.
std::size_t budgetOn(const Backend& backend, const Resources& resources);
/// Describes a budget, such as "--memory allows 2.0 GiB".
std::string describeBudget(std::size_t budget, const Resources& resources);

/// The shares into which a build divides its budget on the host.
struct HostBudget {
  explicit HostBudget(const Resources& resources);

  std::size_t whole;
  std::size_t store = whole / 8 * 3;
  std::size_t spillPool = whole / 4;
  /// Some of the 200 MB by which the program may exceed its budget, so that a small budget can still do its work.
  static constexpr std::size_t slack = 48 << 20;
  /// Work on the whole grid has this share too, since no file is read meanwhile.
  std::size_t readers = whole / 8 * 3 + slack;
  std::string limit;

  /// Adjusts the shares for a file that takes `workingBytes` to read. Throws OutOfMemory if it cannot be read even by
  /// itself.
  void admit(const RasterHeader& header, std::size_t workingBytes, const std::filesystem::path& file);
  /// Returns how many of the admitted files can be read at once.
  std::size_t readersAtOnce() const;

 private:
  std::size_t mostBytes_ = 1;
  std::size_t mostFiles_ = 1;
};

}  // namespace heightstack
