#include "app/render/ramps.hpp"

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>

namespace heightstack {
namespace {

/// Meadow, forest, alpine grass, scree and snow.
constexpr RampStop naturalStops[] = {{0, 0x7d9450},      {0.07f, 0x678544}, {0.20f, 0x44673a}, {0.36f, 0x4d6b3c},
                                     {0.50f, 0x7f8450},  {0.62f, 0x998a66}, {0.72f, 0x958a7c}, {0.755f, 0x9c968e},
                                     {0.785f, 0xeceff3}, {1, 0xfafbfd}};
/// Lightness rises all the way, and hue runs from blue to yellow, which all common kinds of colour blindness keep.
constexpr RampStop safeStops[] = {{0, 0x23306e}, {0.25f, 0x2c6396}, {0.5f, 0x4d9a9a}, {0.75f, 0xa9c47f}, {1, 0xfbeea0}};
constexpr RampStop divergingStops[] = {
    {0, 0x1c4587}, {0.25f, 0x62a0cf}, {0.5f, 0xe9e7e2}, {0.75f, 0xe08e5c}, {1, 0x9c2220}};
constexpr RampStop slopeStops[] = {
    {0, 0xf3efd5}, {0.25f, 0xf2cc6b}, {0.5f, 0xe58547}, {0.75f, 0xb04263}, {1, 0x4b2a70}};

Range spanOf(const HeightRange& values) {
  if (values.empty()) return {0, 1};
  return {values.low, values.high > values.low ? values.high : values.low + std::max(1.0, 1e-3 * std::abs(values.low))};
}

Range centredOnZero(const HeightRange& values) {
  const double reach = values.empty() ? 0 : std::max(std::abs(values.low), std::abs(values.high));
  return reach > 0 ? Range{-reach, reach} : Range{-1, 1};
}

ColourScale naturalScale(const Look& look, Range heights) {
  if (look.water && *look.water < heights.high) heights.low = std::max(heights.low, *look.water);
  // Hills get no snow: the ramp is used to its end only where there are mountains.
  const double relief = heights.high - heights.low;
  const double used = glm::mix(0.66, 1.0, glm::smoothstep(250.0, 900.0, relief));
  return {naturalStops, {heights.low, heights.low + relief / used}, heights, "m"};
}

}  // namespace

glm::vec3 ColourScale::colourAt(double value) const {
  const auto share = static_cast<float>(std::clamp((value - ends.low) / (ends.high - ends.low), 0.0, 1.0));
  const auto above = std::ranges::lower_bound(stops.subspan(1), share, {}, &RampStop::share);
  const RampStop& below = *std::prev(above);
  return glm::mix(colourFromHex(below.rgb), colourFromHex(above->rgb),
                  (share - below.share) / (above->share - below.share));
}

std::optional<ColourScale> colourScaleOf(const Look& look, const HeightRange& heights, const HeightRange& thicknesses) {
  if (look.colouring == Colouring::slope) return ColourScale{slopeStops, {0, 60}, {0, 60}, "°"};
  if (look.colouring == Colouring::thickness) {
    // Loss is red and gain blue, as in maps of ice and sediment.
    const Range both = centredOnZero(thicknesses);
    const Range shown{thicknesses.low < 0 ? both.low : 0, thicknesses.high > 0 || thicknesses.low >= 0 ? both.high : 0};
    return ColourScale{divergingStops, {both.high, both.low}, shown, "m"};
  }
  if (look.colouring != Colouring::height) return std::nullopt;
  if (look.ramp == Ramp::natural) return naturalScale(look, spanOf(heights));
  if (look.ramp == Ramp::safe) return ColourScale{safeStops, spanOf(heights), spanOf(heights), "m"};
  return ColourScale{divergingStops, centredOnZero(heights), centredOnZero(heights), "m"};
}

double roundNumberUpTo(double value) {
  const double power = std::pow(10, std::floor(std::log10(value)));
  for (const double digit : {5, 2}) {
    if (digit * power <= value) return digit * power;
  }
  return power;
}

double contourIntervalOf(const Look& look, const HeightRange& heights) {
  if (look.contours != automaticInterval) return look.contours.value_or(0);
  const Range range = spanOf(heights);
  return roundNumberUpTo((range.high - range.low) / 15);
}

}  // namespace heightstack
