// Colour ramps, and which values they span in a picture.
#pragma once

#include <glm/vec3.hpp>
#include <optional>
#include <span>
#include <string>

#include "app/raster/range.hpp"
#include "app/render/view.hpp"
#include "kernels/geometry.hpp"

namespace heightstack {

/// sRGB from 0 to 1, from such as 0xff8000.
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
  Range shown;  ///< Those that a legend covers.
  std::string unit;

  /// sRGB.
  glm::vec3 colourAt(double value) const;
};

/// Nothing for a colouring that has no ramp. `thicknesses` are those of the layer that the look names.
std::optional<ColourScale> colourScaleOf(const RenderStyle& style, const HeightRange& heights, double meanHeight,
                                         const HeightRange& thicknesses);

/// The greatest of 1, 2, 5, 10, 20 and so on, or their tenths, that is at most `value`.
double roundNumberUpTo(double value);

/// In metres, or zero for none.
double contourIntervalOf(const RenderStyle& style, const HeightRange& heights);

}  // namespace heightstack
