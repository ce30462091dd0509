// Which processor runs a terrain, and how much memory it may take.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "kernels/backend.hpp"

namespace heightstack {

struct Resources {
  std::optional<Device> device;       ///< Unset is `auto`: the faster for the job.
  std::optional<std::size_t> memory;  ///< Bytes for the layers and the result. Unset is all that is free.
};

enum class Purpose : std::uint8_t {
  heights,  ///< One build, into host memory. Unused layers are not read, and on the CPU others are read in bands.
  picture,  ///< One build of vertices. Unused layers are not read.
  editing,  ///< Many builds of vertices.
};

struct BackendChoice {
  Backend* backend = nullptr;
  std::string fallbackReason;  ///< Why `auto` wanted the GPU and did not take it.
};

/// The size of a job, as far as choosing a processor goes.
struct Demand {
  Purpose purpose = Purpose::heights;
  std::size_t cells = 0;
  std::size_t layerBytes = 0;
  double enlargedCells = 0;  ///< Or as much work in noise and stamps.

  /// What one device must hold while `runner` runs the job. Heights end up on the host, and vertices on the runner.
  std::size_t bytesOn(Device holder, Device runner) const;
};

/// Whether choosing will start CUDA, which takes long enough to be worth overlapping.
bool wantsCuda(const Resources& resources, const Demand& demand);

/// Throws CudaUnavailable if `cuda` was asked for and cannot be had.
BackendChoice chooseBackend(const Resources& resources, const Demand& demand);

/// The bytes that a job may take on this back end.
std::size_t budgetOn(const Backend& backend, const Resources& resources);

}  // namespace heightstack
