// How a terrain is looked at, as plain values.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "app/raster/georeference.hpp"
#include "app/raster/range.hpp"

namespace heightstack {

/// The direction in which something lies, seen from the terrain.
struct Direction {
  double azimuth = 0;    ///< The bearing, in degrees clockwise from north.
  double elevation = 0;  ///< The angle above the horizon, in degrees.

  bool operator==(const Direction&) const = default;
};

/// This camera direction selects the orthographic view with north up.
inline constexpr Direction fromTheTop{180, 90};

/// The shaders know these by number, and draw a mask as they do a thickness, and materials as they do layers.
enum class Colouring : std::uint8_t { height, slope, layer, plain, thickness, mask, materials };
enum class Ramp : std::uint8_t { natural, safe, diverging };

/// A line across the terrain, in ground metres from the south-west sample.
struct Section {
  Point from;
  Point to;

  bool operator==(const Section&) const = default;
};

/// This contour interval asks for one that suits the terrain.
inline constexpr double automaticInterval = 0;
/// This least catchment of a river asks for one that suits the terrain.
inline constexpr double automaticCatchment = 0;

/// All that decides a picture besides the terrain and the camera.
struct RenderStyle {
  Direction sun{245, 24};
  double exaggeration = 1;
  Colouring colouring = Colouring::materials;  ///< Where no material is in use, that shows heights.
  Ramp ramp = Ramp::natural;
  /// The name of the layer whose thickness or mask is shown. If no layer in use has it, the top layer is shown.
  std::string mappedLayer;
  std::optional<double> contours;  ///< The metres between contour lines.
  std::optional<double> water;     ///< The water level, in metres.
  std::optional<double> rivers;    ///< The square metres that drain into a river at its source. Lakes come with them.
  std::optional<Section> section;
  bool shadows = true;  ///< Whether shadows and ambient occlusion are drawn.
  bool wireframe = false;
  bool annotations = true;  ///< Whether the legend, scale bar, north arrow and section plot are drawn.

  bool operator==(const RenderStyle&) const = default;
};

struct ViewSettings {
  Direction camera{148, 28};
  RenderStyle style;
  std::filesystem::path drape;  ///< A picture to lay over the terrain, or an empty path.
  Size imageSize{1920, 1080};   ///< This and the frames of a turntable are only for `render`.
  std::optional<int> frames;

  bool operator==(const ViewSettings&) const = default;
};

}  // namespace heightstack
