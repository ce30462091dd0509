// Undoes TIFF's predictors on one row of one channel, in vector instructions.
#pragma once

#include <cstddef>
#include <cstdint>

namespace heightstack {

/// Predictor 2, in place, for samples of 1, 2, 4 or 8 bytes.
void undoDifferences(std::byte* row, std::size_t count, std::size_t sampleBytes);

/// Predictor 3. It uses up `row`.
void undoFloatDifferences(std::byte* row, std::size_t count, std::size_t sampleBytes, std::byte* target);

}  // namespace heightstack
