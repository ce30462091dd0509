#include "app/terrain/resources.hpp"

#include <fmt/core.h>
#include <tbb/global_control.h>

#include <algorithm>
#include <utility>

#include "app/terrain/budget.hpp"
#include "kernels/layer_table.hpp"

namespace heightstack {
namespace {

/// Returns the seconds for one octave of noise in one cell, using all threads. Processors differ threefold, so it is
/// timed, which takes a millisecond.
double secondsPerOctave() {
  const auto threads = tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
  const Grid grid{{512, 32 * static_cast<int>(threads)}};
  const Noise noise{.octaves = 8};
  LayerTable table(cpuBackend(), grid);
  table.assign({{.noise = noise}});
  const Buffer<float> heights(cpuBackend(), grid.size.cells());
  TerrainJob job = table.job();
  job.heights = Field<float>::over(job.rect, heights.data());
  double seconds = 1;
  for (int run = 0; run < 4; ++run) seconds = std::min(seconds, cpuBackend().secondsFor([&] { table.run(job); }));
  return seconds / static_cast<double>(grid.size.cells() * noise.octaves);
}

/// A single build reads each sample once, and uploading it costs as much as summing it. Only enlarging, placing
/// and noise are real work.
bool gpuRepaysItsStart(const Resources& resources, const JobSize& demand) {
  constexpr double slowestOctave = 1e-8;
  if (demand.octaves * slowestOctave <= resources.gpuStartSeconds) return false;
  static const double seconds = secondsPerOctave();
  return demand.octaves * seconds > resources.gpuStartSeconds;
}

bool wantsCuda(const Resources& resources, const JobSize& demand) {
  if (resources.device) return resources.device == Device::cuda;
  return demand.purpose != Purpose::heights || gpuRepaysItsStart(resources, demand);
}

}  // namespace

std::size_t JobSize::bytesToDraw() const {
  // The renderer's textures of normals, heights and light take these bytes a cell.
  constexpr std::size_t textures = 11;
  return cells * (sizeof(float6) + textures + (purpose == Purpose::editing ? sizeof(float) : 0));
}

BackendChoice chooseBackend(const Resources& resources, const JobSize& demand) {
  if (!wantsCuda(resources, demand)) return {&cpuBackend()};
  try {
    Backend& gpu = resources.gpu();
    if (resources.device) return {&gpu};
    // A terrain that is too large to draw, or too large for the host as well, is better drawn from the GPU at a lower
    // resolution.
    constexpr std::size_t tooLittleForAnything = 256 << 20;
    const std::size_t free = budgetOn(gpu, {});
    const bool onlyHostHolds =
        demand.bytes() > free && demand.bytesToDraw() <= free && demand.bytes() <= budgetOn(cpuBackend(), resources);
    if (!onlyHostHolds && free > tooLittleForAnything) return {&gpu};
    return {&cpuBackend(), fmt::format("the {} has only {} free", gpu.description(), describeBytes(gpu.freeBytes()))};
  } catch (const CudaUnavailable& reason) {
    if (resources.device)
      throw CudaUnavailable(fmt::format("CUDA cannot be used: {}; ⟨device⟩ cpu works without it", reason.what()));
    return {&cpuBackend(), reason.what()};
  } catch (const std::runtime_error& failure) {
    // A GPU that other programs have filled cannot even be started.
    if (resources.device) throw;
    return {&cpuBackend(), failure.what()};
  }
}

std::shared_future<BackendChoice> startChoosing(const Resources& resources, const JobSize& demand,
                                                std::function<BackendChoice()> choose) {
  const std::shared_future<BackendChoice> choice =
      std::async(wantsCuda(resources, demand) ? std::launch::async : std::launch::deferred, std::move(choose));
  if (choice.wait_for(std::chrono::milliseconds(5)) != std::future_status::timeout) choice.get();
  return choice;
}

bool isStarting(const std::shared_future<BackendChoice>& choice) {
  return choice.wait_for(std::chrono::seconds(0)) == std::future_status::timeout;
}

std::string fallBackToCpu(Resources& resources, Device failed) {
  try {
    throw;
  } catch (const std::runtime_error& failure) {
    const bool mayBlameGpu = dynamic_cast<const OutOfMemory*>(&failure) != nullptr ||
                             dynamic_cast<const DeviceFailure*>(&failure) != nullptr;
    if (resources.device || failed != Device::cuda || !mayBlameGpu) throw;
    resources.device = Device::cpu;
    return fmt::format("the CPU took over, since the GPU failed ({})", failure.what());
  }
}

void withGpuFallback(Resources& resources, const std::function<Device()>& deviceOf, const std::function<void()>& work,
                     const std::function<void(const std::string&)>& leaveGpu) {
  try {
    return work();
  } catch (const std::runtime_error&) {
    leaveGpu(fallBackToCpu(resources, deviceOf()));
  }
  work();
}

}  // namespace heightstack
