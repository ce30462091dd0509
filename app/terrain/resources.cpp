#include "app/terrain/resources.hpp"

#include <fmt/core.h>
#include <tbb/task_arena.h>

#include <algorithm>

namespace heightstack {
namespace {

/// A single build reads each sample once, and uploading it costs as much as summing it. Only enlarging is real work.
bool gpuRepaysItsStart(const Demand& demand) {
  constexpr double cudaStartSeconds = 0.5;
  constexpr double enlargedCellsPerCoreSecond = 1e9;
  const double enlargedCells = static_cast<double>(demand.cells) * static_cast<double>(demand.enlargedLayers);
  return enlargedCells / enlargedCellsPerCoreSecond / tbb::this_task_arena::max_concurrency() > cudaStartSeconds;
}

}  // namespace

std::size_t Demand::bytesOn(Device device) const {
  if (purpose != Purpose::heights) return layerBytes + cells * sizeof(float6);
  return layerBytes + (device == Device::cpu ? cells * sizeof(float) : 0);
}

bool wantsCuda(const Resources& resources, const Demand& demand) {
  if (resources.device) return resources.device == Device::cuda;
  return demand.purpose != Purpose::heights || gpuRepaysItsStart(demand);
}

BackendChoice chooseBackend(const Resources& resources, const Demand& demand) {
  if (!wantsCuda(resources, demand)) return {&cpuBackend()};
  try {
    Backend& gpu = cudaBackend();
    if (resources.device || demand.bytesOn(Device::cuda) <= gpu.freeBytes()) return {&gpu};
    return {&cpuBackend(),
            fmt::format("the stack needs {}, and the {} has {} free", describeBytes(demand.bytesOn(Device::cuda)),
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
