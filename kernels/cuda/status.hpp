#pragma once

#include <cuda_runtime_api.h>

#include <stdexcept>
#include <string>
#include <string_view>

#include "kernels/backend.hpp"

namespace heightstack {

/// Throws OutOfMemory or DeviceFailure unless a CUDA call succeeded. `action` completes "CUDA could not ...".
inline void checkCuda(cudaError_t status, std::string_view action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Clears the error, which the next launch would otherwise report as its own.
  const std::string message = "CUDA could not " + std::string(action) + ": " + cudaGetErrorString(status);
  if (status == cudaErrorMemoryAllocation) throw OutOfMemory(message);
  throw DeviceFailure(message);
}

}  // namespace heightstack
