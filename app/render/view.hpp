// How a terrain is looked at, as plain values.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "app/raster/georeference.hpp"
#include "app/raster/range.hpp"
#include "app/stack/names.hpp"

namespace heightstack {

/// Where something is, seen from the terrain.
struct Direction {
  double azimuth = 0;    ///< Degrees clockwise from north.
  double elevation = 0;  ///< Degrees above the horizon.

  bool operator==(const Direction&) const = default;
};

/// As a camera's direction, it asks for the orthographic view with north up.
inline constexpr Direction fromTheTop{180, 90};

/// The shaders know these by number, and draw a mask as they do a thickness.
enum class Colouring : std::uint8_t { height, slope, layer, plain, thickness, mask };
enum class Ramp : std::uint8_t { natural, safe, diverging };

inline constexpr Named<Colouring> colouringNames[] = {{"height", Colouring::height},       {"slope", Colouring::slope},
                                                      {"layer", Colouring::layer},         {"plain", Colouring::plain},
                                                      {"thickness", Colouring::thickness}, {"mask", Colouring::mask}};
inline constexpr Named<Ramp> rampNames[] = {
    {"natural", Ramp::natural}, {"safe", Ramp::safe}, {"diverging", Ramp::diverging}};

/// A line across the terrain, in ground metres from the south-west sample.
struct Section {
  Point from;
  Point to;

  bool operator==(const Section&) const = default;
};

/// As the interval of contour lines: one that suits the terrain.
inline constexpr double automaticInterval = 0;

/// All that decides a picture besides the terrain and the camera.
struct RenderStyle {
  Direction sun{245, 24};
  double exaggeration = 1;
  Colouring colouring = Colouring::height;
  Ramp ramp = Ramp::natural;
  std::string thicknessOf;         ///< A layer's name. With none in use of that name, the top one.
  std::optional<double> contours;  ///< Metres between lines.
  std::optional<double> water;     ///< Its level, in metres.
  std::optional<Section> section;
  bool shadows = true;  ///< And ambient occlusion.
  bool wireframe = false;
  bool annotations = true;  ///< The legend, scale bar, north arrow and section plot.

  bool operator==(const RenderStyle&) const = default;
};

struct ViewSettings {
  Direction camera{148, 28};
  RenderStyle style;
  std::filesystem::path drape;  ///< A picture to lay over the terrain, or nothing.

  bool operator==(const ViewSettings&) const = default;
};

}  // namespace heightstack
