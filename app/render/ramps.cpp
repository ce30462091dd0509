#include "app/render/ramps.hpp"

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>

namespace heightstack {
namespace {

/// The stops are meadow, forest, alpine grass, scree and snow.
constexpr RampStop naturalStops[] = {{0, 0x8a9a5b},      {0.06f, 0x728a4d}, {0.18f, 0x4c6b3f}, {0.33f, 0x4f6a41},
                                     {0.47f, 0x828555},  {0.59f, 0xa08e69}, {0.69f, 0x9a8e80}, {0.725f, 0xa19b94},
                                     {0.755f, 0xf0f2f6}, {1, 0xfdfdff}};
/// Lightness rises throughout, and hue runs from blue to yellow, so the ramp suits the common colour blindnesses.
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

ColourScale naturalScale(const RenderStyle& style, Range heights, double mean) {
  if (style.water && *style.water < heights.high) heights.low = std::max(heights.low, *style.water);
  // The span follows the mean height, or a few high summits would leave the rest green. Low relief gets no snow.
  const double relief = heights.high - heights.low;
  const double usual = mean > heights.low ? std::clamp(4.2 * (mean - heights.low), 0.55 * relief, relief) : relief;
  const double span = glm::mix(relief / 0.66, usual, glm::smoothstep(250.0, 900.0, relief));
  return {naturalStops, {heights.low, heights.low + span}, heights, "m"};
}

}  // namespace

glm::vec3 ColourScale::colourAt(double value) const {
  const auto share = static_cast<float>(std::clamp((value - ends.low) / (ends.high - ends.low), 0.0, 1.0));
  const auto above = std::ranges::lower_bound(stops.subspan(1), share, {}, &RampStop::share);
  const RampStop& below = *std::prev(above);
  return glm::mix(colourFromHex(below.rgb), colourFromHex(above->rgb),
                  (share - below.share) / (above->share - below.share));
}

std::optional<ColourScale> colourScaleOf(const RenderStyle& style, const HeightRange& heights, double meanHeight,
                                         const HeightRange& thicknesses) {
  if (style.colouring == Colouring::slope) return ColourScale{slopeStops, {0, 60}, {0, 60}, "°"};
  if (style.colouring == Colouring::mask) return ColourScale{safeStops, {0, 1}, {0, 1}, ""};
  if (style.colouring == Colouring::thickness) {
    // Loss is red and gain blue, as in maps of ice and sediment.
    const Range both = centredOnZero(thicknesses);
    const Range shown{thicknesses.low < 0 ? both.low : 0, thicknesses.high > 0 || thicknesses.low >= 0 ? both.high : 0};
    return ColourScale{divergingStops, {both.high, both.low}, shown, "m"};
  }
  if (style.colouring != Colouring::height) return std::nullopt;
  if (style.ramp == Ramp::natural) return naturalScale(style, spanOf(heights), meanHeight);
  if (style.ramp == Ramp::safe) return ColourScale{safeStops, spanOf(heights), spanOf(heights), "m"};
  return ColourScale{divergingStops, centredOnZero(heights), centredOnZero(heights), "m"};
}

double roundNumberUpTo(double value) {
  const double power = std::pow(10, std::floor(std::log10(value)));
  for (const double digit : {5, 2}) {
    if (digit * power <= value) return digit * power;
  }
  return power;
}

double contourIntervalOf(const RenderStyle& style, const HeightRange& heights) {
  if (style.contours != automaticInterval) return style.contours.value_or(0);
  const Range range = spanOf(heights);
  return roundNumberUpTo((range.high - range.low) / 15);
}

}  // namespace heightstack
