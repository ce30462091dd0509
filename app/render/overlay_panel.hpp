// The colours, background and number formats that all annotations share.
#pragma once

#include <string>
#include <vector>

#include "app/raster/range.hpp"
#include "app/render/canvas.hpp"

namespace heightstack::overlayPanel {

inline constexpr glm::vec4 ink{0.93, 0.94, 0.96, 1};
inline constexpr glm::vec4 faintInk{0.70, 0.73, 0.78, 1};
inline constexpr glm::vec4 rule{1, 1, 1, 0.14};

/// Returns a canvas with a dark, rounded background. `textSize` sets the radius of its corners.
Canvas backing(glm::dvec2 low, glm::dvec2 size, double textSize);

/// Returns round values within a range, for the ticks of an axis. `most` limits their number.
std::vector<double> ticksIn(Range range, double most);

/// Formats a number with a typographic minus sign and no trailing zeros.
std::string number(double value);
/// Formats a length with a suitable unit, such as "500 m" or "2 km".
std::string length(double metres);

}  // namespace heightstack::overlayPanel
