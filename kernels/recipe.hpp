// A layer in metres and degrees, whatever the grid that it is built on.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "kernels/layer.hpp"
#include "kernels/plane_store.hpp"

namespace heightstack {

/// A rectangle on the ground, from first sample to last.
struct Frame {
  double x = 0;  ///< Its middle, from the terrain's south-west sample.
  double y = 0;
  double width = 0;
  double length = 0;
  double rotate = 0;  ///< Degrees anticlockwise.

  static Frame of(const Grid& grid) {
    return {grid.eastWest() / 2, grid.northSouth() / 2, grid.eastWest(), grid.northSouth()};
  }
  /// The cosine and sine of its turn, exact at right angles.
  std::array<double, 2> turn() const;
  bool operator==(const Frame&) const = default;
};

/// Its values lie from 0 to 1.
struct Noise {
  NoiseType type = NoiseType::fbm;
  double wavelength = 500;  ///< Metres, of the first octave.
  int octaves = 6;
  int seed = 0;
  double roughness = 0.5;  ///< Each octave's amplitude, as a share of the last.
  double lacunarity = 2;   ///< How many times finer each octave is than the last.
  double warp = 0;         ///< About the most metres by which it is bent.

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

  std::vector<Knot> knots;  ///< From low to high. Two at one height make a jump.
  double period = 0;        ///< Unless it is zero, the curve from 0 to this height repeats, each time this much higher.

  bool operator==(const HeightCurve&) const = default;
};

struct PlaneUse {
  PlaneRef plane;
  SampleMeaning meaning;
  /// The cells of its store's grid that it lies on, one for one. It has voids along every side of them that is not the
  /// grid's. Otherwise it spans its layer, corner sample to corner sample.
  std::optional<Rect> window;
  std::optional<Filter> filter;  ///< Unset is cubic where it is enlarged, and an average where it is shrunk.

  bool operator==(const PlaneUse&) const = default;
};

/// As the scale of a coverage, it makes every sample that is covered at all count whole.
inline constexpr float wholeCoverage = 1e20f;

struct LayerRecipe {
  /// The layer's value is `source * scale + offset`, where the source is one of these four, or else zero.
  std::optional<PlaneUse> heights;
  std::optional<Noise> noise;
  HeightCurve curve;
  bool readsValues = false;  ///< From the job.
  double scale = 1;
  double offset = 0;

  Blend blend = Blend::add;
  double smooth = 0;
  double opacity = 1;

  std::optional<Frame> place;  ///< Unset, it spans the grid.
  double feather = 0;
  std::optional<Frame> edges;   ///< For the feather of a layer with no place, if they are not the grid's.
  std::optional<PlaneUse> rim;  ///< Metres to the nearest void.

  std::optional<PlaneUse> coverage;  ///< From 0, a void, to 1. Of the same shape as the heights.
  std::optional<PlaneUse> mask;      ///< From 0 to 1. If it has a window, that is the heights'.
  std::optional<std::array<double, 2>> heightMask;
  std::optional<std::array<double, 2>> slopeMask;  ///< Degrees.
  double falloff = 0;                              ///< As a share of each of those intervals.
  bool readsWeights = false;                       ///< From the job, as one more mask.
  bool invertsMasks = false;
  /// Where its masks weigh under a half the layer has a void, and elsewhere they leave it whole.
  bool clipsToMasks = false;
  /// Where a stamp with a coverage is averaged, its voids lessen that coverage instead of outvoting its heights.
  bool keepsVolume = false;
  bool isBase = false;       ///< It starts a terrain of its own, as the first layer of a table always does.
  bool keepsVoids = false;   ///< Its voids become those of the result, as they do for a base and a difference.
  bool givesWeight = false;  ///< Its result is its weight, in place of heights.

  bool hasMasks() const { return mask || heightMask || slopeMask || readsWeights; }
  bool operator==(const LayerRecipe&) const = default;
};

}  // namespace heightstack
