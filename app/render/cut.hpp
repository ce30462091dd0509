// The line of a section, clipped to a grid. All positions are in ground metres.
#pragma once

#include <glm/vec2.hpp>
#include <optional>

#include "app/stack/view.hpp"
#include "kernels/geometry.hpp"

namespace heightstack {

struct Cut {
  glm::dvec2 origin{0};    ///< The section's first point.
  glm::dvec2 along{1, 0};  ///< The unit vector from the first point towards the second.
  Range across;            ///< The distances from the origin at which the infinite line enters and leaves the grid.
  Range plotted;           ///< The part of `across` that lies between the section's two points.

  /// Returns nothing if there is no section, or if it lies outside the grid.
  static std::optional<Cut> of(const std::optional<Section>& section, const Grid& grid);

  glm::dvec2 at(double metres) const { return origin + metres * along; }
  /// Returns the unit normal of the line, on the side where `point` lies.
  glm::dvec2 towards(glm::dvec2 point) const;
  bool operator==(const Cut&) const = default;
};

}  // namespace heightstack
