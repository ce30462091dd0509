#include <cuda_runtime_api.h>
#include <fmt/core.h>
#include <tbb/enumerable_thread_specific.h>

#include <algorithm>
#include <memory>
#include <mutex>
#include <vector>

#include "kernels/backend.hpp"
#include "kernels/buffer.hpp"
#include "kernels/cuda/launch.hpp"
#include "kernels/cuda/status.hpp"
#include "kernels/scratch_heights.hpp"
#include "kernels/tiling.hpp"

namespace heightstack {
namespace {

struct DestroyEvent {
  void operator()(cudaEvent_t event) const { cudaEventDestroy(event); }
};
using Event = std::unique_ptr<CUevent_st, DestroyEvent>;

Event makeEvent() {
  cudaEvent_t event = nullptr;
  checkCuda(cudaEventCreate(&event), "create an event");
  return Event(event);
}

/// Pinned host memory, which uploads several times as fast as ordinary memory.
class Staging {
 public:
  std::byte* reserve(std::size_t bytes) {
    if (bytes > bytes_) {
      const auto rounded = roundUp<std::size_t>(bytes, 1 << 20);
      void* memory = nullptr;
      checkCuda(cudaMallocHost(&memory, rounded), "pin host memory");
      memory_.reset(static_cast<std::byte*>(memory));
      bytes_ = rounded;
    }
    return memory_.get();
  }

 private:
  struct Free {
    void operator()(std::byte* memory) const { cudaFreeHost(memory); }
  };

  std::unique_ptr<std::byte, Free> memory_;
  std::size_t bytes_ = 0;
};

std::string reasonFor(cudaError_t status) {
  int driver = 0;
  cudaDriverGetVersion(&driver);
  if (driver == 0) return "no NVIDIA driver is installed";
  if (status == cudaErrorInsufficientDriver) {
    return fmt::format("the NVIDIA driver runs CUDA {}, and this program needs CUDA {}; update the driver",
                       driver / 1000, CUDART_VERSION / 1000);
  }
  if (status == cudaErrorNoKernelImageForDevice) {
    return "this program was not built for this GPU; if that is from Turing (sm_75) on, build it again on this machine";
  }
  return cudaGetErrorString(status);
}

class CudaBackend final : public Backend {
 public:
  explicit CudaBackend(cudaStream_t stream) : stream_(stream) {
    int device = 0;
    cudaError_t status = cudaGetDevice(&device);
    if (status == cudaSuccess) status = gpu::checkKernelsLoad();
    if (status != cudaSuccess) throw CudaUnavailable(reasonFor(status));
    cudaDeviceProp properties{};
    checkCuda(cudaGetDeviceProperties(&properties, device), "describe the GPU");
    name_ = properties.name;
  }

  Device device() const override { return Device::cuda; }
  std::string description() const override { return name_; }
  cudaStream_t stream() const override { return stream_; }

  std::size_t freeBytes() const override {
    std::size_t free = 0;
    std::size_t total = 0;
    checkCuda(cudaMemGetInfo(&free, &total), "measure free memory");
    return free;
  }

  std::byte* allocate(std::size_t bytes) override {
    void* memory = nullptr;
    checkCuda(cudaMalloc(&memory, bytes), fmt::format("allocate {} on the {}", describeBytes(bytes), name_));
    return static_cast<std::byte*>(memory);
  }

  void release(std::byte* memory) noexcept override { cudaFree(memory); }

  void copy(std::span<const std::byte> source, std::byte* target) override {
    duplicate(source, target);
    finish();
  }

  void finish() override { checkCuda(cudaStreamSynchronize(stream_), "finish its work"); }

  void duplicate(std::span<const std::byte> source, std::byte* target) override {
    if (source.empty()) return;
    checkCuda(cudaMemcpyAsync(target, source.data(), source.size(), cudaMemcpyDefault, stream_), "copy");
  }

  void write(std::span<std::byte> target, const std::function<void(std::byte*)>& fill) override {
    withStaging(target.size(), [&](std::byte* host) {
      fill(host);
      copy({host, target.size()}, target.data());
    });
  }

  void read(std::span<std::byte> source, const std::function<void(std::byte*)>& use) override {
    withStaging(source.size(), [&](std::byte* host) {
      copy(source, host);
      use(host);
    });
  }

  void buildTerrain(const TerrainJob& job) override {
    // Under a deep stack, tiles drift too far apart to share their halos through the cache, and under a costly one the
    // halos are work done twice. Heights alone need no halo, and a second pass over them then costs less.
    constexpr int mostLayersInOnePass[] = {64, 20, 0, 0};
    if (job.vertices.data == nullptr || job.layerCount <= mostLayersInOnePass[static_cast<int>(job.scope)] ||
        job.rect.empty()) {
      gpu::launchBuildTerrain(job, stream_);
      return;
    }
    const Rect needed = neededFor(job, job.rect);
    const Field<float> heights = scratch_.local().over(*this, needed);
    TerrainJob first = job;
    first.rect = needed;
    first.heights = heights;
    first.vertices = {};
    gpu::launchBuildTerrain(first, stream_);
    TerrainJob second = job;
    second.layerCount = 0;
    second.topLayers = {};
    second.scope = Scope::sums;
    second.beneath = heights.readOnly();
    gpu::launchBuildTerrain(second, stream_);
  }

  HeightRange heightRange(const float* heights, std::size_t count, std::size_t stride) override {
    std::size_t scratchBytes = 0;
    gpu::launchHeightRange(heights, count, stride, nullptr, nullptr, scratchBytes, stream_);
    const Buffer<std::byte> scratch(*this, std::max<std::size_t>(scratchBytes, 1));
    const Buffer<HeightRange> result(*this, 1);
    gpu::launchHeightRange(heights, count, stride, result.data(), scratch.data(), scratchBytes, stream_);
    return result.downloaded().front();
  }

  double secondsFor(const std::function<void()>& work) override {
    const Event start = makeEvent();
    const Event stop = makeEvent();
    checkCuda(cudaEventRecord(start.get(), stream_), "start a timer");
    work();
    checkCuda(cudaEventRecord(stop.get(), stream_), "stop a timer");
    checkCuda(cudaEventSynchronize(stop.get()), "finish its work");
    float milliseconds = 0;
    checkCuda(cudaEventElapsedTime(&milliseconds, start.get(), stop.get()), "read a timer");
    return milliseconds / 1000.0;
  }

 private:
  void withStaging(std::size_t bytes, const std::function<void(std::byte*)>& use) {
    Staging staging = takeStaging();
    use(staging.reserve(bytes));
    const std::scoped_lock lock(mutex_);
    idleStaging_.push_back(std::move(staging));
  }

  Staging takeStaging() {
    const std::scoped_lock lock(mutex_);
    if (idleStaging_.empty()) return {};
    Staging staging = std::move(idleStaging_.back());
    idleStaging_.pop_back();
    return staging;
  }

  cudaStream_t stream_;
  std::string name_;
  tbb::enumerable_thread_specific<ScratchHeights> scratch_;
  std::mutex mutex_;
  std::vector<Staging> idleStaging_;
};

}  // namespace

Backend& cudaBackend() {
  static CudaBackend backend(cudaStreamPerThread);
  return backend;
}

std::unique_ptr<Backend> cudaBackendOn(cudaStream_t stream) { return std::make_unique<CudaBackend>(stream); }

}  // namespace heightstack
