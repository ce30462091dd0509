// What makes a picture a figure: a legend, a key to the layers, a scale bar, a north arrow and the section's plot.
#pragma once

#include <vector>

#include "app/render/canvas.hpp"
#include "app/render/render_view.hpp"

namespace heightstack {

/// None for a picture too small to hold them.
std::vector<Canvas> annotationsOf(const Scene& scene, const RenderView& renderView);

struct ScaleBar {
  double metres = 0;
  double pixels = 0;
};

/// A round length, as it appears at the camera's target.
ScaleBar scaleBarOf(const Scene& scene, const RenderView& renderView);

}  // namespace heightstack
