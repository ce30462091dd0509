// The GPU's kernels, on any stream.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

#include "kernels/job.hpp"

namespace heightstack::gpu {

/// Starts the job, and returns before it is done.
void launchBuildTerrain(const TerrainJob& job, cudaStream_t stream);

/// Fails if this build holds no code that the current device can run.
cudaError_t checkKernelsLoad();

/// Starts a reduction of `count` heights, `stride` floats apart. With no `scratch` it only sets `scratchBytes`.
void launchHeightRange(const float* heights, std::size_t count, std::size_t stride, HeightRange* result,
                       std::byte* scratch, std::size_t& scratchBytes, cudaStream_t stream);

}  // namespace heightstack::gpu
