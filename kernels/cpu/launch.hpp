// The CPU's kernels, in the best vector instructions that this processor has.
#pragma once

#include <cstddef>

#include "kernels/job.hpp"

namespace heightstack::cpu {

/// The most columns that one call of buildTile may write.
inline constexpr int maxTileColumns = 16384;

/// Writes the job's outputs for one rectangle, on the calling thread.
void buildTile(const TerrainJob& job, Rect tile);

HeightRange heightRange(const float* heights, std::size_t count, std::size_t stride);

/// Returns the name of the instruction set in use, such as "AVX2".
const char* instructionSet();

}  // namespace heightstack::cpu
