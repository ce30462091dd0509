// Where a section's line crosses a grid, in ground metres.
#pragma once

#include <glm/vec2.hpp>
#include <optional>

#include "app/render/view.hpp"
#include "kernels/geometry.hpp"

namespace heightstack {

struct Cut {
  glm::dvec2 origin{0};    ///< The section's first point.
  glm::dvec2 along{1, 0};  ///< Towards its second, and of length one.
  Range across;            ///< Metres from the origin at which the endless line enters and leaves the grid.
  Range plotted;           ///< The part of that between the two points.

  /// Nothing if there is no section, or if it lies off the grid.
  static std::optional<Cut> of(const std::optional<Section>& section, const Grid& grid);

  glm::dvec2 at(double metres) const { return origin + metres * along; }
  /// Of length one, and across the line towards a point.
  glm::dvec2 towards(glm::dvec2 point) const;
  bool operator==(const Cut&) const = default;
};

}  // namespace heightstack
