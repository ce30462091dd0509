#include <fmt/core.h>
#include <tbb/blocked_range.h>
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_reduce.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>

#include "kernels/backend.hpp"
#include "kernels/cpu/host_memory.hpp"
#include "kernels/cpu/launch.hpp"

namespace heightstack {
namespace {

int threadCount() {
  return static_cast<int>(tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
}

class CpuBackend final : public Backend {
 public:
  Device device() const override { return Device::cpu; }

  std::string description() const override {
    return fmt::format("CPU, {} thread{}, {}", threadCount(), threadCount() == 1 ? "" : "s", cpu::instructionSet());
  }

  std::size_t freeBytes() const override { return cpu::availableHostMemory(); }
  std::byte* allocate(std::size_t bytes) override { return cpu::allocateHostMemory(bytes); }
  void release(std::byte* memory) noexcept override { std::free(memory); }

  void copy(std::span<const std::byte> source, std::byte* target) override {
    std::copy_n(source.data(), source.size(), target);
  }

  void duplicate(std::span<const std::byte> source, std::byte* target) override {
    // Each thread copies one long piece, since memcpy bypasses the cache only for long ones.
    const std::size_t piece = std::max<std::size_t>(source.size() / threadCount() + 1, 1 << 20);
    tbb::parallel_for(std::size_t{0}, source.size(), piece, [&](std::size_t first) {
      copy(source.subspan(first, std::min(piece, source.size() - first)), target + first);
    });
  }

  void write(std::span<std::byte> target, const std::function<void(std::byte*)>& fill) override { fill(target.data()); }

  void buildTerrain(const TerrainJob& job) override {
    if (job.rect.empty()) return;
    // Tall tiles waste little on their halo; enough of them keep every thread busy to the end.
    const Size size = job.rect.size();
    const int across = divideUp(size.width, cpu::maxTileColumns);
    const int columns = roundUp(divideUp(size.width, across), 64);
    const int rows = std::clamp(size.height / divideUp(8 * threadCount(), across), 16, 128);
    tbb::parallel_for(0, across * divideUp(size.height, rows), [&](int tile) {
      const int left = job.rect.left + tile % across * columns;
      const int top = job.rect.top + tile / across * rows;
      const Rect rect{left, top, std::min(left + columns, job.rect.right), std::min(top + rows, job.rect.bottom)};
      if (!rect.empty()) cpu::buildTile(job, rect);
    });
  }

  void finish() override {}

  HeightRange heightRange(const float* heights, std::size_t count, std::size_t stride) override {
    using Span = tbb::blocked_range<std::size_t>;
    return tbb::parallel_reduce(
        Span(0, count, 1 << 16), HeightRange{},
        [&](const Span& span, const HeightRange& range) {
          return range.joinedWith(cpu::heightRange(heights + span.begin() * stride, span.size(), stride));
        },
        [](const HeightRange& a, const HeightRange& b) { return a.joinedWith(b); });
  }

  double secondsFor(const std::function<void()>& work) override {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
};

}  // namespace

Backend& cpuBackend() {
  static CpuBackend backend;
  return backend;
}

}  // namespace heightstack
