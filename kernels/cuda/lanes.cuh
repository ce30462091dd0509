// What kernels/cell/cell.inl needs of the GPU, where a thread has one lane and a batch of a few cells.
#pragma once

#include <cstdint>

#include "kernels/cuda/tiles.hpp"

#define HEIGHTSTACK_CELL __device__ __forceinline__
#define HEIGHTSTACK_STAGE HEIGHTSTACK_CELL
#define HEIGHTSTACK_LAMBDA
#define HEIGHTSTACK_ROLLED _Pragma("unroll 1")
#define HEIGHTSTACK_UNROLL _Pragma("unroll")

namespace heightstack::gpu {

using Floats = float;
using Bits = std::uint32_t;
using Mask = bool;
inline constexpr int lanes = 1;
inline constexpr int maxBatchVectors = batchCells;

/// A thread loads as many layers as fit its registers. With more floats in flight, tiles drift apart and fetch their
/// halos twice.
template <class Sample>
inline constexpr int layersAtOnce = sizeof(Sample) == 4 ? 3 : 8;

struct Batch {
  static constexpr int vectors = maxBatchVectors;
  int column;
  int row;
  int stride = 1;

  HEIGHTSTACK_CELL int columnOf(int i) const { return column + i * stride; }
};

/// One thread's part of the row of a tile that its warp composites.
struct Block {
  struct Piece {
    Batch batch;
    float* heights;
  };
  static constexpr int batches = 1;
  Batch only;
  float* values;
  Rect cells;   ///< The cells of the whole row that are needed.
  int left;     ///< The first column of the whole row.
  bool isIdle;  ///< Whether none of this thread's cells is needed.

  HEIGHTSTACK_CELL const Batch& batch(int) const { return only; }
  HEIGHTSTACK_CELL float* heights(int) const { return static_cast<float*>(__builtin_assume_aligned(values, 16)); }

  /// Returns the next layer whose bounds meet the row. Each lane of the warp tests one layer.
  HEIGHTSTACK_CELL int nextLayer(const TerrainJob& job, int next) const {
    __syncwarp();  // Lanes trade cells from one layer to the next.
    for (; next < job.layerCount; next += warpLanes) {
      const int mine = next + static_cast<int>(threadIdx.x);
      const int4 bounds = mine < job.layerCount ? __ldg(reinterpret_cast<const int4*>(job.bounds) + mine) : int4{};
      const unsigned meeting = __ballot_sync(~0U, Rect{bounds.x, bounds.y, bounds.z, bounds.w}.meets(cells));
      if (meeting != 0) return next + __ffs(static_cast<int>(meeting)) - 1;
    }
    return next;
  }

  /// Where samples are gathered, neighbouring lanes take neighbouring cells, whose samples share lines of the cache.
  HEIGHTSTACK_CELL Piece partOf(int, Rect bounds, bool isScattered) const {
    const int lane = static_cast<int>(threadIdx.x);
    if (isScattered) return {{left + lane, only.row, warpLanes}, values - lane * (batchCells - 1)};
    return {only, !isIdle && only.column < bounds.right && only.column + batchCells > bounds.left ? values : nullptr};
  }
};

HEIGHTSTACK_CELL float splat(float value) { return value; }
HEIGHTSTACK_CELL float countFrom(int first) { return static_cast<float>(first); }
HEIGHTSTACK_CELL float select(bool condition, float yes, float no) { return condition ? yes : no; }
HEIGHTSTACK_CELL bool isVoid(float value) { return isnan(value); }
HEIGHTSTACK_CELL float minimum(float a, float b) { return fminf(a, b); }
HEIGHTSTACK_CELL float maximum(float a, float b) { return fmaxf(a, b); }
HEIGHTSTACK_CELL bool both(bool a, bool b) { return a && b; }
HEIGHTSTACK_CELL bool unless(bool holds, bool exception) { return holds && !exception; }
HEIGHTSTACK_CELL bool anyOf(bool holds) { return holds; }
HEIGHTSTACK_CELL float absolute(float value) { return fabsf(value); }
HEIGHTSTACK_CELL float roundDown(float value) { return floorf(value); }
HEIGHTSTACK_CELL float saturated(float value) { return __saturatef(value); }
HEIGHTSTACK_CELL float squareRoot(float value) { return sqrtf(value); }
HEIGHTSTACK_CELL float inverseSquareRoot(float value) { return rsqrtf(value); }
HEIGHTSTACK_CELL void store(float value, float* target) { *target = value; }

HEIGHTSTACK_CELL Bits splatBits(Bits value) { return value; }
HEIGHTSTACK_CELL Bits bitsOf(float value) { return __float_as_uint(value); }
HEIGHTSTACK_CELL float floatsOf(Bits bits) { return __uint_as_float(bits); }
template <int Places>
HEIGHTSTACK_CELL Bits shiftedRight(Bits bits) {
  return bits >> Places;
}

/// Loads a whole descriptor at once. Otherwise the compiler loads each field where it is used, and every such load
/// queues behind the samples.
template <class Descriptor>
HEIGHTSTACK_CELL Descriptor fetchedWhole(const Descriptor& descriptor) {
  uint4 quads[sizeof(Descriptor) / sizeof(uint4)];
  HEIGHTSTACK_UNROLL
  for (uint4& quad : quads) {
    asm volatile("ld.global.nc.v4.u32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(quad.x), "=r"(quad.y), "=r"(quad.z), "=r"(quad.w)
                 : "l"(reinterpret_cast<const uint4*>(&descriptor) + (&quad - quads)));
  }
  Descriptor copy;
  memcpy(&copy, quads, sizeof(copy));
  return copy;
}

/// Stores value i, and must be called for each i in turn from 0. Registers cannot be indexed, so each value pushes the
/// earlier ones down.
HEIGHTSTACK_CELL void put(float* values, int /*i*/, float value) {
  HEIGHTSTACK_UNROLL
  for (int n = 1; n < batchCells; ++n) values[n - 1] = values[n];
  values[batchCells - 1] = value;
}

HEIGHTSTACK_CELL float loadWithin(const float* row, int first, int count) {
  return first >= 0 && first < count ? row[first] : voidHeight;
}

HEIGHTSTACK_CELL void storeWithin(float value, bool wanted, float* row, int first, int count) {
  if (wanted && first >= 0 && first < count) row[first] = value;
}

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

  /// Returns the same bits as `[i] * scale`: the bias is a power of two, so the fused form rounds the same product
  /// once.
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

template <class Sample, int Count>
class Gathered {
 public:
  HEIGHTSTACK_CELL Gathered(const Sample* first, int pitch, float x, float y) {
    first += static_cast<std::ptrdiff_t>(wholeOf(y)) * pitch + wholeOf(x);
    HEIGHTSTACK_UNROLL
    for (int n = 0; n < Count; ++n) samples_[n] = __ldg(first + n);
  }

  HEIGHTSTACK_CELL float operator[](int n) const {
    if constexpr (sizeof(Sample) == 4) return samples_[n];
    return floatsOf(bitsOf(shift) + samples_[n]) - shift;
  }

 private:
  /// Under this exponent a float counts in ones, which converts either way several times as fast as an instruction.
  static constexpr float shift = 0x1.8p23f;
  static HEIGHTSTACK_CELL int wholeOf(float value) { return static_cast<int>(bitsOf(value + shift) - bitsOf(shift)); }

  Sample samples_[Count];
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
