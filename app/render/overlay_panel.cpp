#include "app/render/overlay_panel.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>

#include "app/render/ramps.hpp"

namespace heightstack::overlayPanel {

Canvas backing(glm::dvec2 low, glm::dvec2 size, double textSize) {
  const glm::ivec2 first = glm::floor(low);
  const glm::ivec2 end = glm::ceil(low + size);
  Canvas canvas({first.x, first.y, end.x, end.y});
  canvas.box(first, end, {0.075, 0.086, 0.11, 0.8}, 0.4 * textSize);
  return canvas;
}

std::vector<double> ticksIn(Range range, double most) {
  const double step = roundNumberUpTo(2.5 * (range.high - range.low) / std::max(most, 2.0));
  const double first = std::ceil(range.low / step);
  std::vector<double> ticks;
  for (int i = 0; i <= most && (first + i) * step <= range.high; ++i) ticks.push_back((first + i) * step);
  return ticks;
}

std::string number(double value) { return fmt::format("{}{:.7g}", value < 0 ? "−" : "", std::abs(value)); }

std::string length(double metres) {
  if (metres >= 1000) return number(metres / 1000) + " km";
  return metres >= 1 || metres == 0 ? number(metres) + " m" : number(metres * 100) + " cm";
}

}  // namespace heightstack::overlayPanel
