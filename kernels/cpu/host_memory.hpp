// The host's memory, as the operating system gives it.
#pragma once

#include <cstddef>

namespace heightstack::cpu {

/// Aligned to a cache line at least. Throws OutOfMemory. Free it with std::free.
std::byte* allocateHostMemory(std::size_t bytes);

/// What can be allocated without swapping, within this process's control group.
std::size_t availableHostMemory();

}  // namespace heightstack::cpu
