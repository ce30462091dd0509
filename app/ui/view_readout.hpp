// The place under the mouse, and its height after each layer, as `probe` gives them.
#pragma once

#include <glm/vec2.hpp>
#include <vector>

#include "app/render/layer_view.hpp"

namespace heightstack {

struct Readout {
  Cell cell;
  glm::dvec2 ground{0};  ///< Of that cell, in metres.
  std::vector<float> heights;

  /// Of the cell nearest to a point in ground metres.
  static Readout at(Composite& composite, glm::dvec2 point);
};

/// As a card whose lower right corner is at a window point.
void showReadout(const Readout& readout, const std::vector<LayerKey>& keys, glm::dvec2 corner);

}  // namespace heightstack
