// What buildTerrain is given: plain data, the same for the CPU and the GPU.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/geometry.hpp"
#include "kernels/samples.hpp"

namespace heightstack {

enum class Layout : std::uint8_t {
  table,  ///< A table of pointers to planes, each of its own size and sample type.
  array,  ///< One allocation of grid-sized slices, in the widest sample type present.
};

enum class Blend : std::uint8_t { add, subtract, difference, multiply, replace, min, max };

/// Rows start at multiples of this many samples, so that a GPU thread loads its cells with one aligned instruction.
inline constexpr int rowAlignment = 8;

/// A vector load may run this many samples past the end of a plane or of a table of taps.
inline constexpr int overreadSamples = 64;

/// For each column or row of the grid: the plane's sample at or before it, and how far it lies towards the next.
struct Taps {
  const std::int32_t* index = nullptr;
  const float* fraction = nullptr;
};

/// A raster of samples in the back end's memory. It spans the grid, corner sample to corner sample.
struct alignas(32) Plane {
  std::int32_t pitch = 0;  ///< Samples from one row to the next. Zero for a plane that a layer does not have.
  float scale = 1;
  float offset = 0;
  float voidCode = voidHeight;         ///< NaN equals no sample.
  const std::byte* pointer = nullptr;  ///< Where the samples are, in the table layout.
  std::size_t arrayOffset = 0;         ///< Where the samples are, in bytes from the start of the array layout.
  Size size;
  std::int32_t top = 0;  ///< The first row that is in memory.
  SampleType type = SampleType::f32;
  bool enlarged = false;  ///< Smaller than the grid, and sampled through the taps.
  Taps columns;
  Taps rows;
};

struct Layer {
  /// How many layers, from this one up, are plain sums of grid-sized planes of one type and top.
  std::int32_t plainRun = 0;
  /// What a void adds in such a sum: NaN in the base, and nothing above it.
  float voidAddend = 0;
  /// Whether any layer of that run has a void code. Most have none, and skip the comparison.
  bool runHasVoidCodes = false;
  bool isBase = false;
  Blend blend = Blend::add;
  Plane heights;
  Plane coverage;  ///< Of the same size and type as the heights.
  Plane mask;
};

/// Every pointer is into the memory of the back end that runs the job.
struct TerrainJob {
  Grid grid;
  Rect rect;  ///< The cells to write.

  Layout layout = Layout::table;
  const std::byte* array = nullptr;  ///< The start of the array layout.
  const Layer* layers = nullptr;     ///< The run of layers to apply, bottom first.
  int layerCount = 0;

  /// Optional: the heights under the run, which are otherwise zero. Vertices need one more cell around `rect`.
  Field<const float> beneath;
  Field<float> heights;    ///< Optional output.
  Field<float6> vertices;  ///< Optional output.
};

struct TableLayout {
  HEIGHTSTACK_HOST_DEVICE static const std::byte* samples(const Plane& plane) { return plane.pointer; }
};

struct ArrayLayout {
  const std::byte* array;
  HEIGHTSTACK_HOST_DEVICE const std::byte* samples(const Plane& plane) const { return array + plane.arrayOffset; }
};

}  // namespace heightstack
