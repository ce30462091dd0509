// The place under the mouse, and its height after each layer, as `probe` gives them.
#pragma once

#include <glm/vec2.hpp>
#include <vector>

#include "app/render/canvas.hpp"
#include "app/render/render_view.hpp"

namespace heightstack {

struct Readout {
  Cell cell;
  glm::dvec2 ground{0};  ///< The cell's position, in ground metres.
  std::vector<float> heights;

  /// Returns the readout of the cell nearest to a point in ground metres.
  static Readout at(Composite& composite, glm::dvec2 point);
};

/// Draws the readout in the lower left corner of the view, or the lower right if the mouse would be under it.
Canvas panelOf(const Readout& readout, const std::vector<LayerKey>& keys, const RenderView& renderView,
               glm::dvec2 mouse);

}  // namespace heightstack
