// The profile of every layer along a section, in metres.
#pragma once

#include "app/render/canvas.hpp"
#include "app/render/layer_view.hpp"

namespace heightstack {

/// Fills what remains of each layer with its colour, and draws the ground after each layer as a line.
Canvas plotSection(const LayerView& layers, const Cut& cut, Rect place, double textSize);

}  // namespace heightstack
