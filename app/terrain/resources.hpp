// Which processor runs a terrain.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <string>

#include "kernels/backend.hpp"

namespace heightstack {

class ResultCache;

struct Resources {
  std::optional<Device> device;  ///< Unset means `auto`: the faster device, and the CPU if the GPU fails.
  /// The budget in bytes, on the host and on the device. Unset means most of what is free.
  std::optional<std::size_t> memory;
  double shareOfGrid = 1;  ///< The share of the grid that will be built, for choosing a device.
  Backend& (*gpu)() = cudaBackend;
  double gpuStartSeconds = 0.3;          ///< The seconds of work that the GPU must take over to be worth starting.
  std::shared_ptr<ResultCache> results;  ///< If set, terrains share their slowest results through this.
};

enum class Purpose : std::uint8_t {
  heights,  ///< Builds into host memory, band by band. Unused layers are not read.
  picture,  ///< One build of vertices. Unused layers are not read.
  editing,  ///< Many builds of vertices.
};

struct BackendChoice {
  Backend* backend = nullptr;
  std::string fallbackReason;  ///< The reason why `auto` wanted the GPU and did not take it, or left it.
};

/// The size of a job, as far as choosing a processor goes.
struct JobSize {
  Purpose purpose = Purpose::heights;
  std::size_t cells = 0;  ///< The number of cells to draw.
  std::size_t layerBytes = 0;
  double octaves = 0;  ///< The octaves of noise, summed over cells, or the equivalent work in enlarging and placing.

  std::size_t bytesToDraw() const;
  std::size_t bytes() const { return layerBytes + bytesToDraw(); }
};

/// Throws CudaUnavailable if `cuda` was asked for and cannot be had.
BackendChoice chooseBackend(const Resources& resources, const JobSize& demand);

/// Runs `choose` on another thread if that means starting CUDA, which takes long enough to be worth overlapping. If
/// `choose` finishes at once, as it does with no GPU, its exception is thrown here.
std::shared_future<BackendChoice> startChoosing(const Resources& resources, const JobSize& demand,
                                                std::function<BackendChoice()> choose);
bool isStarting(const std::shared_future<BackendChoice>& choice);

/// Call this in a `catch` block. If `auto` chose a GPU that may be to blame, it makes the resources ask for the CPU,
/// and returns a note that says so. Otherwise it rethrows the failure.
std::string fallBackToCpu(Resources& resources, Device failed);
/// Runs `work`, and if that falls back, `leaveGpu` with the note and then `work` again. `deviceOf` says where it ran.
void withGpuFallback(Resources& resources, const std::function<Device()>& deviceOf, const std::function<void()>& work,
                     const std::function<void(const std::string& note)>& leaveGpu);

}  // namespace heightstack
