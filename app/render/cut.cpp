#include "app/render/cut.hpp"

#include <algorithm>
#include <glm/glm.hpp>
#include <limits>

namespace heightstack {

std::optional<Cut> Cut::of(const std::optional<Section>& section, const Grid& grid) {
  if (!section || section->from == section->to) return std::nullopt;
  const glm::dvec2 origin(section->from.x, section->from.y);
  const glm::dvec2 run = glm::dvec2(section->to.x, section->to.y) - origin;
  const glm::dvec2 corner(grid.eastWest(), grid.northSouth());
  constexpr double endless = std::numeric_limits<double>::infinity();
  Cut cut{origin, glm::normalize(run), {-endless, endless}};
  for (int i = 0; i < 2; ++i) {
    if (cut.along[i] == 0) {
      if (origin[i] < 0 || origin[i] > corner[i]) return std::nullopt;
      continue;
    }
    const double first = -origin[i] / cut.along[i];
    const double last = (corner[i] - origin[i]) / cut.along[i];
    cut.across = {std::max(cut.across.low, std::min(first, last)), std::min(cut.across.high, std::max(first, last))};
  }
  cut.plotted = {std::max(cut.across.low, 0.0), std::min(cut.across.high, glm::length(run))};
  return cut.plotted.low < cut.plotted.high ? std::optional(cut) : std::nullopt;
}

glm::dvec2 Cut::towards(glm::dvec2 point) const {
  const glm::dvec2 left(-along.y, along.x);
  return glm::dot(point - origin, left) > 0 ? left : -left;
}

}  // namespace heightstack
