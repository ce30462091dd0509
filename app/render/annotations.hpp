// The annotations of a picture: a legend, a key to the layers, a scale bar, a north arrow and the section plot.
#pragma once

#include <vector>

#include "app/render/canvas.hpp"
#include "app/render/render_view.hpp"

namespace heightstack {

/// Returns a canvas for each annotation, or none if the picture is too small to hold them.
std::vector<Canvas> annotationsOf(const Scene& scene, const RenderView& renderView);

struct ScaleBar {
  double metres = 0;
  double pixels = 0;
};

/// Returns a round length, and its size in pixels at the distance of the camera's target.
ScaleBar scaleBarOf(const Scene& scene, const RenderView& renderView);

}  // namespace heightstack
