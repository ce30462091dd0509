// The inputs of a picture: the scene to draw, and the view of it.
#pragma once

#include "app/render/camera.hpp"
#include "app/render/cut.hpp"
#include "app/render/drape.hpp"
#include "app/render/layer_view.hpp"
#include "app/render/ramps.hpp"
#include "app/render/river_map.hpp"
#include "app/render/vertex_buffer.hpp"

namespace heightstack {

/// The things to draw. Any pointer may be null. A scene with no vertices shows only sky.
struct Scene {
  const VertexBuffer* vertices = nullptr;
  const LayerView* layers = nullptr;
  const Drape* drape = nullptr;
  double trueNorth = 0;  ///< The direction of true north, in radians clockwise from the top of the grid.
  const RiverMap* rivers = nullptr;

  HeightRange heights() const { return vertices ? vertices->heights() : HeightRange{}; }
  const Strata* strata() const { return layers ? layers->strata() : nullptr; }
  const LayerMap* layerMap() const { return layers ? layers->map() : nullptr; }
  /// Returns the style's colouring, or plain while the layer map that it needs is not ready. With no materials, it
  /// returns height in their place.
  Colouring colouring(const RenderStyle& style) const;
  /// Returns the bounds of the whole block, including its base, in camera space.
  Bounds bounds(double exaggeration) const;
  std::optional<ColourScale> colourScale(const RenderStyle& style) const;
};

struct RenderView {
  Size size;
  OrbitCamera camera;
  RenderStyle style;
  double textSize = 17;   ///< The font size of the annotations, in pixels.
  bool hasKey = true;     ///< Whether to draw the key to the layers. The window lists the layers itself.
  double pixelError = 1;  ///< The most pixels by which the drawn mesh may miss a vertex.

  /// Returns a view of the whole terrain with these settings, and a font size that suits the picture.
  static RenderView framing(const Scene& scene, const ViewSettings& settings, Size size);
  /// Moves the camera to show the whole terrain, without changing its direction.
  void frameAll(const Scene& scene);
  /// Returns the part of the picture above the section plot.
  Rect terrainArea() const;
  bool isAnnotated() const;
  /// Returns the cut that opens the block. There is none in the top view, or if the cut would leave nothing.
  std::optional<Cut> opening(const Scene& scene) const;

  Lens lens(const Scene& scene) const { return camera.lens(size, scene.bounds(style.exaggeration)); }
  bool operator==(const RenderView&) const = default;
};

}  // namespace heightstack
