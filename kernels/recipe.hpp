// A layer in metres and degrees, whatever the grid that it is built on.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "kernels/layer.hpp"
#include "kernels/plane_store.hpp"
#include "kernels/shape.hpp"

namespace heightstack {

enum class FrameShape : std::uint8_t { rectangle, ellipse };

/// A rectangle on the ground, from first sample to last.
struct Frame {
  double x = 0;  ///< The frame's middle, in metres from the terrain's south-west sample.
  double y = 0;
  double width = 0;
  double length = 0;
  double rotate = 0;  ///< The rotation, in degrees anticlockwise.
  FrameShape shape = FrameShape::rectangle;
  double roughness = 0;  ///< How far noise bends the outline inward, as a share of half the shorter side.
  int seed = 0;

  static Frame of(const Grid& grid) {
    return {grid.eastWest() / 2, grid.northSouth() / 2, grid.eastWest(), grid.northSouth()};
  }
  /// Returns the cosine and sine of the rotation, which are exact at right angles.
  std::array<double, 2> turn() const;
  bool operator==(const Frame&) const = default;
};

/// Fractal noise, whose values lie from 0 to 1.
struct Noise {
  NoiseType type = NoiseType::fbm;
  double wavelength = 500;  ///< The wavelength of the first octave, in metres.
  int octaves = 6;
  int seed = 0;
  double roughness = 0.5;  ///< Each octave's amplitude, as a share of the last.
  double lacunarity = 2;   ///< The ratio of each octave's frequency to the last one's.
  double warp = 0;         ///< Roughly the greatest distance by which the noise is bent, in metres.

  bool operator==(const Noise&) const = default;
};

/// A function of the height beneath: cubics from knot to knot, and straight lines beyond the ends.
struct HeightCurve {
  struct Knot {
    double in = 0;
    double out = 0;
    double slopeBefore = 0;
    double slopeAfter = 0;

    bool operator==(const Knot&) const = default;
  };

  std::vector<Knot> knots;  ///< The knots, from low to high. Two at one height make a jump.
  double period = 0;        ///< Unless it is zero, the curve from 0 to this height repeats, each time this much higher.

  bool operator==(const HeightCurve&) const = default;
};

struct PlaneUse {
  PlaneRef plane;
  SampleMeaning meaning;
  /// The cells of its store's grid that the plane lies on, one sample to a cell. The plane has voids along every side
  /// of the window that is not an edge of the grid. With no window, it spans its layer from corner sample to corner
  /// sample.
  std::optional<Rect> window;
  std::optional<Filter> filter;  ///< If unset, the plane is enlarged by a cubic and shrunk by averaging.

  bool operator==(const PlaneUse&) const = default;
};

/// A coverage with this scale counts every partly covered sample as fully covered.
inline constexpr float wholeCoverage = 1e20f;

struct LayerRecipe {
  /// The layer's value is `source * scale + offset`, where the source is one of these five, or else zero.
  std::optional<PlaneUse> heights;
  std::optional<Noise> noise;
  HeightCurve curve;
  Shared<ShapeRecipe> shape;  ///< Its value is the ground as it shapes it, and its weight as a result is its bed.
  bool readsValues = false;   ///< Whether the source is the job's map of values.
  double scale = 1;
  double offset = 0;

  Blend blend = Blend::add;
  double smooth = 0;
  double opacity = 1;

  std::optional<Frame> place;  ///< If unset, the layer spans the grid.
  std::optional<Box> limits;   ///< If set, the layer is known to change nothing outside this ground.
  double feather = 0;
  std::optional<Frame> edges;   ///< The edges that an unplaced layer is feathered from, if not the grid's.
  std::optional<PlaneUse> rim;  ///< The metres to the nearest void.

  std::optional<PlaneUse> coverage;  ///< The coverage, from 0 (a void) to 1, in the same shape as the heights.
  std::optional<PlaneUse> mask;      ///< The weights, from 0 to 1. A window must equal that of the heights.
  std::optional<std::array<double, 2>> heightMask;
  std::optional<std::array<double, 2>> slopeMask;  ///< The interval of slopes, in degrees.
  double falloff = 0;                              ///< The width of the fade, as a share of each of those intervals.
  bool readsWeights = false;                       ///< Whether the job's map of weights counts as one more mask.
  bool invertsMasks = false;
  /// If set, the layer has a void where its masks weigh under a half, and is unmasked elsewhere.
  bool clipsToMasks = false;
  /// Where a stamp with a coverage is averaged, its voids lessen that coverage instead of outvoting its heights.
  bool keepsVolume = false;
  bool isBase = false;       ///< Whether the layer starts a new terrain, as the first of a table always does.
  bool keepsVoids = false;   ///< Whether its voids become voids of the result, as for a base and a difference.
  bool givesWeight = false;  ///< Whether its result is its weight, in place of heights.
  bool addsToVoids = false;  ///< Wherever it has any weight, a void beneath it counts as zero.

  bool hasMasks() const { return mask || heightMask || slopeMask || readsWeights; }
  bool operator==(const LayerRecipe&) const = default;
};

}  // namespace heightstack
