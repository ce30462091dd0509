#include "app/terrain/budget.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/support/system.hpp"

namespace heightstack {

std::size_t budgetOn(const Backend& backend, const Resources& resources) {
  const std::size_t free = backend.freeBytes() / 8 * 7;
  return std::min(free, resources.memory.value_or(free));
}

std::string describeBudget(std::size_t budget, const Resources& resources) {
  return (budget == resources.memory ? "⟨memory⟩ allows " : "there is room for ") + describeBytes(budget);
}

HostBudget::HostBudget(const Resources& resources)
    : whole(budgetOn(cpuBackend(), resources)), limit(describeBudget(whole, resources)) {}

void HostBudget::admit(const RasterHeader& header, std::size_t workingBytes, const std::filesystem::path& file) {
  if (workingBytes > whole + (96 << 20)) {
    throw OutOfMemory(fmt::format("{}: not enough memory: reading it takes {} at once, and {}{}", file.string(),
                                  describeBytes(workingBytes), limit,
                                  header.openFiles > 1 ? "" : "; a TIFF in tiles takes less"));
  }
  mostBytes_ = std::max(mostBytes_, workingBytes);
  mostFiles_ = std::max<std::size_t>(mostFiles_, header.openFiles);
  const std::size_t excess = workingBytes - std::min(workingBytes, readers);
  readers += excess;
  store -= std::min(store, excess / 5 * 3);
  spillPool -= std::min(spillPool, excess / 5 * 2);
}

std::size_t HostBudget::readersAtOnce() const {
  return std::min(readers / mostBytes_, mostOpenFiles() / 2 / mostFiles_);
}

}  // namespace heightstack
