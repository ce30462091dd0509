// A processor with its memory: the CPU, or a CUDA device.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>

#include "kernels/job.hpp"

struct CUstream_st;  // NOLINT(readability-identifier-naming): what a cudaStream_t points to

namespace heightstack {

enum class Device : std::uint8_t { cpu, cuda };

class OutOfMemory : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Thrown when a CUDA call fails for a reason other than lack of memory.
class DeviceFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class CudaUnavailable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Any thread may call any function. On CUDA, each thread's work is ordered on its stream.
class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  virtual Device device() const = 0;
  /// Returns the GPU's name, or the CPU's threads and vector instructions, for display.
  virtual std::string description() const = 0;
  virtual std::size_t freeBytes() const = 0;
  /// Returns the CUDA stream on which other kernels keep their order with this back end's work. The CPU has none.
  virtual CUstream_st* stream() const { return nullptr; }

  /// Allocates uninitialised memory, for Buffer to own. Throws OutOfMemory.
  virtual std::byte* allocate(std::size_t bytes) = 0;
  virtual void release(std::byte* memory) noexcept = 0;

  /// Copies between any two of the host and this back end, and returns when the bytes have arrived.
  virtual void copy(std::span<const std::byte> source, std::byte* target) = 0;
  /// Copies within this back end, using the whole processor. Like buildTerrain, it may return before it is done.
  virtual void duplicate(std::span<const std::byte> source, std::byte* target) = 0;
  /// Lets `fill` write the target through host memory, which on the CPU is the target itself.
  virtual void write(std::span<std::byte> target, const std::function<void(std::byte*)>& fill) = 0;
  /// Lets `use` read the source through host memory likewise.
  virtual void read(std::span<std::byte> source, const std::function<void(std::byte*)>& use) { use(source.data()); }

  /// May return before the job is done; this thread's later calls see its results.
  virtual void buildTerrain(const TerrainJob& job) = 0;
  /// Waits for what this thread has started.
  virtual void finish() = 0;
  /// Returns the range of `count` heights in this back end's memory that lie `stride` floats apart.
  virtual HeightRange heightRange(const float* heights, std::size_t count, std::size_t stride) = 0;
  /// Runs `work`, waits for what it started, and gives the time on this processor's own clock.
  virtual double secondsFor(const std::function<void()>& work) = 0;
};

Backend& cpuBackend();

/// Starts CUDA on first use, which takes a fifth of a second. Throws CudaUnavailable with the reason.
Backend& cudaBackend();
/// Like cudaBackend(), but works on the caller's stream instead of cudaStreamPerThread. The back end must outlive its
/// buffers.
std::unique_ptr<Backend> cudaBackendOn(CUstream_st* stream);

/// Formats a number of bytes, such as "1.5 GiB".
std::string describeBytes(std::size_t bytes);

}  // namespace heightstack
