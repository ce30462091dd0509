// Colour ramps, and which values they span in a picture.
#pragma once

#include <glm/vec3.hpp>
#include <optional>
#include <span>
#include <string>

#include "app/raster/range.hpp"
#include "app/stack/view.hpp"
#include "kernels/geometry.hpp"

namespace heightstack {

/// Converts a colour such as 0xff8000 to sRGB components from 0 to 1.
inline glm::vec3 colourFromHex(unsigned rgb) {
  return glm::vec3(rgb >> 16 & 0xff, rgb >> 8 & 0xff, rgb & 0xff) / 255.0f;
}

struct RampStop {
  float share;
  unsigned rgb;
};

struct ColourScale {
  std::span<const RampStop> stops;
  Range ends;   ///< The values at the ramp's ends.
  Range shown;  ///< The values that the legend covers.
  std::string unit;

  /// Returns the sRGB colour of a value.
  glm::vec3 colourAt(double value) const;
};

/// Returns nothing if the colouring has no ramp. `thicknesses` is the range of the layer that the style names.
std::optional<ColourScale> colourScaleOf(const RenderStyle& style, const HeightRange& heights, double meanHeight,
                                         const HeightRange& thicknesses);

/// Returns the greatest number that is at most `value` and is 1, 2 or 5 times a power of ten.
double roundNumberUpTo(double value);

/// Returns the metres between contour lines, or zero if there are none.
double contourIntervalOf(const RenderStyle& style, const HeightRange& heights);

}  // namespace heightstack
