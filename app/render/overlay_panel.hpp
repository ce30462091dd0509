// What annotations share: their colours, their backing, and how they write numbers.
#pragma once

#include <string>
#include <vector>

#include "app/raster/range.hpp"
#include "app/render/canvas.hpp"

namespace heightstack::overlayPanel {

inline constexpr glm::vec4 ink{0.93, 0.94, 0.96, 1};
inline constexpr glm::vec4 faintInk{0.70, 0.73, 0.78, 1};
inline constexpr glm::vec4 rule{1, 1, 1, 0.14};

/// A dark, rounded backing. `textSize` sets the scale of every card, and is also its margin.
Canvas backing(glm::dvec2 low, glm::dvec2 size, double textSize);

/// Round values within a range, at most `most` of them.
std::vector<double> ticksIn(Range range, double most);

/// With a true minus sign, and no more digits than it needs.
std::string number(double value);
/// Such as "500 m" or "2 km".
std::string length(double metres);

}  // namespace heightstack::overlayPanel
