// The host's memory, as the operating system gives it.
#pragma once

#include <cstddef>

namespace heightstack::cpu {

/// Allocates memory that is aligned to at least a cache line. Throws OutOfMemory. Free it with std::free.
std::byte* allocateHostMemory(std::size_t bytes);

/// Returns the bytes that can be allocated without swapping, within this process's control group.
std::size_t availableHostMemory();

}  // namespace heightstack::cpu
