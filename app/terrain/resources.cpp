#include "app/terrain/resources.hpp"

#include <fmt/core.h>
#include <tbb/task_arena.h>

#include <algorithm>

namespace heightstack {
namespace {

/// A single build reads each sample once, and uploading it costs as much as summing it. Only enlarging, placing
/// and noise are real work.
bool gpuRepaysItsStart(const Demand& demand) {
  constexpr double cudaStartSeconds = 0.5;
  constexpr double enlargedCellsPerCoreSecond = 1e9;
  return demand.enlargedCells / enlargedCellsPerCoreSecond / tbb::this_task_arena::max_concurrency() > cudaStartSeconds;
}

}  // namespace

std::size_t Demand::bytesOn(Device holder, Device runner) const {
  const std::size_t cache = purpose == Purpose::editing ? sizeof(float) : 0;
  constexpr std::size_t drawing = 11;  // The renderer's textures of normals, heights and light.
  if (purpose != Purpose::heights)
    return holder == runner ? layerBytes + cells * (sizeof(float6) + drawing + cache) : 0;
  // With room for 16-bit greys, or for filling voids.
  return (holder == runner ? layerBytes : 0) + (holder == Device::cpu ? cells * (sizeof(float) + 2) : 0);
}

bool wantsCuda(const Resources& resources, const Demand& demand) {
  if (resources.device) return resources.device == Device::cuda;
  return demand.purpose != Purpose::heights || gpuRepaysItsStart(demand);
}

BackendChoice chooseBackend(const Resources& resources, const Demand& demand) {
  if (!wantsCuda(resources, demand)) return {&cpuBackend()};
  try {
    Backend& gpu = cudaBackend();
    const std::size_t needed = demand.bytesOn(Device::cuda, Device::cuda);
    if (resources.device || needed <= gpu.freeBytes()) return {&gpu};
    return {&cpuBackend(), fmt::format("the stack needs {}, and the {} has {} free", describeBytes(needed),
                                       gpu.description(), describeBytes(gpu.freeBytes()))};
  } catch (const CudaUnavailable& reason) {
    if (resources.device)
      throw CudaUnavailable(fmt::format("CUDA cannot be used: {}; --device cpu works without it", reason.what()));
    return {&cpuBackend(), reason.what()};
  }
}

std::size_t budgetOn(const Backend& backend, const Resources& resources) {
  const std::size_t free = backend.freeBytes();
  return std::min(free, resources.memory.value_or(free));
}

}  // namespace heightstack
