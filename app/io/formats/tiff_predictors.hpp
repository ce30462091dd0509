// Undoes TIFF's predictors on one row of one channel, in vector instructions.
#pragma once

#include <cstddef>
#include <cstdint>

namespace heightstack {

/// Undoes predictor 2 in place, for samples of 1, 2, 4 or 8 bytes.
void undoDifferences(std::byte* row, std::size_t count, std::size_t sampleBytes);

/// Undoes predictor 3 into `target`, and overwrites `row`.
void undoFloatDifferences(std::byte* row, std::size_t count, std::size_t sampleBytes, std::byte* target);

}  // namespace heightstack
