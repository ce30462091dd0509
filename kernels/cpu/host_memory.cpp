#include "kernels/cpu/host_memory.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <limits>
#include <string>

#include "kernels/backend.hpp"

namespace heightstack::cpu {

std::byte* allocateHostMemory(std::size_t bytes) {
  constexpr std::size_t hugePage = 2 << 20;
  const std::size_t alignment = bytes >= hugePage ? hugePage : 128;
  const std::size_t rounded = roundUp(bytes, alignment);
  void* memory = std::aligned_alloc(alignment, rounded);
  if (memory == nullptr) throw OutOfMemory("could not allocate " + describeBytes(bytes) + " of host memory");
  // Faulting in small pages takes longer than compositing what they hold.
  if (alignment == hugePage) madvise(memory, rounded, MADV_HUGEPAGE);
  return static_cast<std::byte*>(memory);
}

std::size_t availableHostMemory() {
  std::size_t available = std::numeric_limits<std::size_t>::max();
  std::ifstream meminfo("/proc/meminfo");
  std::size_t kibibytes = 0;
  for (std::string key, rest; meminfo >> key >> kibibytes && std::getline(meminfo, rest);) {
    if (key == "MemAvailable:") available = kibibytes * 1024;
  }
  // A container or a batch job is limited by its control group, or by one above that, in either version's files.
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool isOld = line.contains(":memory:");
    if (!isOld && !line.starts_with("0::")) continue;
    const std::string root = isOld ? "/sys/fs/cgroup/memory" : "/sys/fs/cgroup";
    for (std::string group = line.substr(line.rfind(':') + 1) + "/"; group.contains('/');) {
      group.resize(group.rfind('/'));
      std::size_t limit = 0;
      if (std::ifstream(root + group + (isOld ? "/memory.limit_in_bytes" : "/memory.max")) >> limit)
        available = std::min(available, limit);
    }
  }
  return available;
}

}  // namespace heightstack::cpu
