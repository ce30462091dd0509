// A layer as the kernel sees it: a plain descriptor, with everything worked out that does not depend on the cell.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/geometry.hpp"
#include "kernels/samples.hpp"

namespace heightstack {

enum class Blend : std::uint8_t { add, subtract, difference, multiply, replace, min, max, smoothMin, smoothMax };

/// Returns whether a mode chooses between two heights, and so needs them in the same terms.
HEIGHTSTACK_HOST_DEVICE constexpr bool choosesHeight(Blend blend) { return blend >= Blend::replace; }

enum class Filter : std::uint8_t { nearest, bilinear, cubic, average };

/// A raster with more samples than this across one cell is averaged, and any other is interpolated.
inline constexpr double shrinkingFrom = 1.25;

constexpr Filter filterFor(double samplesPerCell) {
  return samplesPerCell > shrinkingFrom ? Filter::average : Filter::cubic;
}

/// An averaged cell is a void unless at least this share of it has heights.
inline constexpr float leastShareOfHeights = 0.499f;

enum class NoiseType : std::uint8_t { fbm, ridged, billow };

/// How much of the kernel a layer needs. On a GPU each scope is compiled by itself, so that none slows a narrower one.
enum class Scope : std::uint8_t {
  sums,     ///< Grid-sized planes, added as they are.
  direct,   ///< Grid-sized planes, in any mode, with any opacity and a grid-sized mask.
  sampled,  ///< Planes of any size and place, noise, constants, and masks by height and slope.
  any,      ///< Everything else too: maps, curves, shapes, shaped edges, clipping, and weights as results.
};

/// Rows start at multiples of this many samples, so that a GPU thread loads its cells with one aligned instruction.
inline constexpr int rowAlignment = 8;

/// A plane that lies on part of the grid starts at a multiple of this many columns, and ends at one or at the edge.
inline constexpr int windowAlignment = 64;

/// A vector load may run this many samples past either end of a store, or past the end of a table of taps.
inline constexpr int overreadSamples = 64;

/// The CPU gathers samples by 32-bit offsets, so a placed plane must be smaller than this.
inline constexpr std::size_t maxStampBytes = std::size_t{2} << 30;

/// For each column or row of the grid: the plane's sample at or before it, and how far it lies towards the next.
struct Taps {
  const std::int32_t* index = nullptr;
  const float* fraction = nullptr;
};

/// A coordinate of a cell, from its column and row. They count from the layer's anchor, which keeps floats precise.
struct Linear {
  float perColumn = 0;
  float perRow = 0;
  float atAnchor = 0;
};

enum class Sampling : std::uint8_t {
  direct,    ///< One sample for each cell.
  enlarged,  ///< The plane spans the grid with fewer samples, and is read through the taps.
  mapped,    ///< Each cell works out its own place on the plane.
};

/// The fields needed to read a plane along its rows. They fit the 32 bytes that a GPU fetches at once.
struct alignas(32) PlaneRows {
  union {
    const std::byte* pointer = nullptr;  ///< The address of the samples, in the table layout.
    std::ptrdiff_t arrayOffset;          ///< The samples' offset in bytes, in the array layout.
  };
  std::int32_t pitch = 0;  ///< The samples from one row to the next, or zero if the layer lacks this plane.
  std::int32_t top = 0;    ///< With direct sampling, the row of the first sample in memory.
  float scale = 1;
  float offset = 0;
  float voidCode = voidHeight;  ///< The sample that marks a void. NaN matches no sample.
  SampleType type = SampleType::f32;
  Sampling sampling = Sampling::direct;
  Filter filter = Filter::cubic;
};

/// A raster of samples in the back end's memory.
struct Plane : PlaneRows {
  std::int32_t left = 0;  ///< With direct sampling, the column of the first sample in memory.
  Size size;
  Taps columns;
  Taps rows;
  Linear x, y;         ///< With mapped sampling, a cell's place in samples.
  float spanX, spanY;  ///< With mapped sampling, the number of samples across one cell.
  float leastShare = leastShareOfHeights;
};

struct NoiseField {
  Linear x, y;  ///< A cell's position, in wavelengths.
  NoiseType type = NoiseType::fbm;
  std::int32_t octaves = 0;  ///< The number of octaves, or zero if the layer is not noise.
  std::uint32_t seed = 0;
  float roughness = 0;
  float stepCos = 0;  ///< Each octave is finer than the last, and turned, so that their lattices never line up.
  float stepSin = 0;
  float warp = 0;  ///< The distance by which the noise is bent, in wavelengths.
  float norm = 1;  ///< The factor that brings the sum of the octaves to its usual size.
};

/// The rectangle that a layer fills.
struct Outline {
  Linear across, along;  ///< A cell's position, in metres from the rectangle's middle.
  float halfWidth = 0;
  float halfLength = 0;
  float slack = 0;       ///< Cells this far outside the rectangle count as on its edge.
  bool clips = false;    ///< Whether the layer has voids outside the rectangle.
  float perFeather = 0;  ///< The reciprocal of the feather's width, or zero if there is no feather.
};

/// An outline that is round or rough, and lies inside the layer's rectangle.
struct ShapedEdge {
  bool isSet = false;
  bool isEllipse = false;
  float roughness = 0;  ///< The most metres by which the noise moves the edge inward.
  NoiseField noise;
};

/// What a shape does to the ground.
enum class ShapeEffect : std::uint8_t {
  none,        ///< The layer is no shape.
  cutAndFill,  ///< It moves the ground to its bed and banks.
  cut,         ///< It does so only where that lowers the ground.
  fill,        ///< It does so only where that raises the ground.
  channel,     ///< It cuts down to the lowest of its segments, so that none can dam another.
  outline,     ///< It only gives a weight.
};

/// A straight piece of a bed with its banks, as BedSegment describes it.
struct alignas(16) ShapeSegment {
  float column, row;  ///< A cell near its start, which keeps floats precise.
  float x, y;         ///< Its start, in metres east and south of that cell.
  float east, south;  ///< Its direction.
  float length;
  float height, grade;
  float halfWidth, slope, straight;
};

/// Columns [left, right) of one row, inside a polygon.
struct RowSpan {
  std::int32_t row = 0;
  std::int32_t left = 0;
  std::int32_t right = 0;
  float level = 0;
};

/// A bin also serves so many columns east of it, so that a whole vector of cells can use that of its first.
inline constexpr int spareBinColumns = 15;

struct ShapeTable {
  ShapeEffect effect = ShapeEffect::none;
  float cellWidth = 1;
  float cellHeight = 1;
  float perFeather = 0;
  Rect cells;  ///< The cells that the bins cover.
  std::int32_t binShift = 0;
  std::int32_t binsAcross = 0;
  const std::uint32_t* binStarts = nullptr;  ///< For each bin, and one more, where its list starts in `binned`.
  const std::uint32_t* binned = nullptr;
  const ShapeSegment* segments = nullptr;
  std::int32_t spanTop = 0;
  std::int32_t spanBottom = 0;
  const std::uint32_t* rowStarts = nullptr;  ///< For each of those rows, and one more, its first span.
  const RowSpan* spans = nullptr;
};

/// Gives 1 from `low` to `high`, and fades to 0 outside.
struct Interval {
  float low = 0;
  float high = 0;
  float perFalloff = 0;  ///< The reciprocal of the fade's width, or zero if the interval is not in use.
};

/// A cubic in the distance past `from`, which holds up to the next segment. The first also holds below its start.
struct CurveSegment {
  float from = 0;
  float constant = 0;
  float linear = 0;
  float quadratic = 0;
  float cubic = 0;
};

struct CurveTable {
  const CurveSegment* segments = nullptr;
  std::int32_t count = 0;  ///< The number of segments, or zero if the layer is not a curve.
  float period = 0;
};

/// The fields that say how a layer is blended with the ground. They fit the 32 bytes that a GPU fetches at once.
struct alignas(32) Blending {
  /// How many layers, from this one up, are plain sums of grid-sized planes of one type, top and pitch.
  std::int32_t plainRun = 0;
  /// Whether any layer of that run has a void code. Most have none, and skip the comparison.
  bool runHasVoidCodes = false;
  Scope scope = Scope::any;
  Blend blend = Blend::add;
  bool reweighs = false;  ///< Whether `gain` and `bias` apply.
  /// The value that a void of the layer counts as. It is NaN in the base and in a difference, and otherwise 0 with no
  /// weight.
  float atVoids = 0;
  float gain = 1;  ///< Opacity and inversion make the weight `masks * gain + bias`.
  float bias = 0;
  float smooth = 0;
  float perFourSmooths = 0;
  /// For a layer that its masks clip, the weight where they keep it, which is its opacity. Otherwise it is negative.
  float clippedWeight = -1;

  HEIGHTSTACK_HOST_DEVICE bool clips() const { return clippedWeight >= 0; }
};

struct Layer {
  Blending blending;
  Plane heights;
  Plane mask;
  Plane coverage;  ///< The coverage has the same size and type as the heights.
  Plane rim;       ///< The metres to the nearest void, for a feather.

  bool isScattered = false;  ///< Whether none of the layer's planes is read along rows.
  bool isBase = false;
  bool isConstant = false;
  bool readsValues = false;
  bool readsWeights = false;
  bool givesWeight = false;
  bool addsToVoids = false;
  bool rescales = false;  ///< Whether `scale` and `offset` apply. They are folded into the plane's where that is exact.
  float scale = 1;
  float offset = 0;  ///< For a constant layer, the offset is its value.
  Cell anchor;
  std::int32_t index = 0;
  Outline outline;
  Interval heightMask;
  Interval slopeMask;  ///< The interval of slopes, in degrees.
  float columnsPerMetre = 1;
  float rowsPerMetre = 1;
  NoiseField noise;
  CurveTable curve;
  ShapedEdge edge;
  ShapeTable shape;
};

}  // namespace heightstack
