// What kernels/cell/cell.inl needs of the GPU, where a thread has one lane and a batch of a few cells.
#pragma once

#include <cstdint>

#include "kernels/cuda/tiles.hpp"

#define HEIGHTSTACK_CELL __device__ __forceinline__
#define HEIGHTSTACK_ROLLED _Pragma("unroll 1")
#define HEIGHTSTACK_UNROLL _Pragma("unroll")

namespace heightstack::gpu {

using Floats = float;
inline constexpr int lanes = 1;
inline constexpr int maxBatchVectors = batchCells;

/// As many as fit the registers.
template <class Sample>
inline constexpr int layersAtOnce = sizeof(Sample) == 4 ? 5 : 8;

struct Batch {
  static constexpr int vectors = maxBatchVectors;
  int column;
  int row;
};

struct Block {
  static constexpr int batches = 1;
  Batch only;
  float* values;  ///< In shared memory, which leaves the registers to loads in flight.

  HEIGHTSTACK_CELL const Batch& batch(int) const { return only; }
  HEIGHTSTACK_CELL float* heights(int) const { return values; }
};

HEIGHTSTACK_CELL float splat(float value) { return value; }
HEIGHTSTACK_CELL float countFrom(int first) { return static_cast<float>(first); }
HEIGHTSTACK_CELL float select(bool condition, float yes, float no) { return condition ? yes : no; }
HEIGHTSTACK_CELL bool isVoid(float value) { return isnan(value); }
HEIGHTSTACK_CELL float minimum(float a, float b) { return fminf(a, b); }
HEIGHTSTACK_CELL float maximum(float a, float b) { return fmaxf(a, b); }
HEIGHTSTACK_CELL float inverseSquareRoot(float value) { return rsqrtf(value); }
HEIGHTSTACK_CELL void store(float value, float* target) { *target = value; }

template <class Sample>
HEIGHTSTACK_CELL float loadSamples(const Sample* sample) {
  return static_cast<float>(*sample);
}

template <class Sample>
class Fetched {
 public:
  Fetched() = default;
  HEIGHTSTACK_CELL explicit Fetched(const Sample* first) {
    if constexpr (wordCount == 2) {
      const uint2 pair = __ldg(reinterpret_cast<const uint2*>(first));
      words_[0] = pair.x, words_[1] = pair.y;
    } else {
      HEIGHTSTACK_UNROLL
      for (int i = 0; i < wordCount; i += 4) {
        const uint4 quad = __ldg(reinterpret_cast<const uint4*>(first) + i / 4);
        words_[i] = quad.x, words_[i + 1] = quad.y, words_[i + 2] = quad.z, words_[i + 3] = quad.w;
      }
    }
  }

  HEIGHTSTACK_CELL float operator[](int i) const {
    if constexpr (sizeof(Sample) == 4) return __uint_as_float(words_[i]);
    return biased(i) - bias;
  }

  /// The same bits as `[i] * scale`: the bias is a power of two, so the fused form rounds the same product once.
  HEIGHTSTACK_CELL float times(int i, float scale) const {
    if constexpr (sizeof(Sample) == 4) return (*this)[i] * scale;
    return fmaf(biased(i), scale, -bias * scale);
  }

 private:
  static constexpr float bias = 0x1p23f;

  /// Putting an integer's bytes under the bias's exponent adds the two, several times as fast as converting.
  HEIGHTSTACK_CELL float biased(int i) const {
    const unsigned bytes = sizeof(Sample) == 1 ? 0x7440 + i % 4 : 0x7410 + i % 2 * 0x22;
    return __uint_as_float(__byte_perm(words_[i * sizeof(Sample) / 4], __float_as_uint(bias), bytes));
  }

  static constexpr int wordCount = maxBatchVectors * sizeof(Sample) / 4;
  unsigned words_[wordCount];
};

class Neighbours {
 public:
  HEIGHTSTACK_CELL Neighbours(const float* strip, const std::int32_t* index, int stripStart)
      : first_(strip + (*index - stripStart)) {}
  HEIGHTSTACK_CELL float operator[](int n) const { return first_[n]; }

 private:
  const float* first_;
};

}  // namespace heightstack::gpu
