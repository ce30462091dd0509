// What a picture is of, and how it is taken.
#pragma once

#include "app/render/camera.hpp"
#include "app/render/cut.hpp"
#include "app/render/drape.hpp"
#include "app/render/layer_view.hpp"
#include "app/render/ramps.hpp"
#include "app/render/vertex_buffer.hpp"

namespace heightstack {

/// Any part may be missing. With no vertices there is only sky.
struct Scene {
  const VertexBuffer* vertices = nullptr;
  const LayerView* layers = nullptr;
  const Drape* drape = nullptr;
  double trueNorth = 0;  ///< Radians clockwise from the top of the grid.

  HeightRange heights() const { return vertices ? vertices->heights() : HeightRange{}; }
  const Strata* strata() const { return layers ? layers->strata() : nullptr; }
  const LayerMap* layerMap() const { return layers ? layers->map() : nullptr; }
  /// That of the look, or plain while its map is not ready.
  Colouring colouring(const RenderStyle& style) const;
  /// Of the whole block, from its floor up, in a camera's space.
  Bounds bounds(double exaggeration) const;
  std::optional<ColourScale> colourScale(const RenderStyle& style) const;
};

struct RenderView {
  Size size;
  OrbitCamera camera;
  RenderStyle style;
  double textSize = 17;   ///< Of the annotations, in pixels.
  bool hasKey = true;     ///< To the layers' colours, which a window lists itself.
  double pixelError = 1;  ///< The most by which the mesh may miss a vertex.

  /// The whole terrain, as the settings ask for it, with text to suit the size.
  static RenderView framing(const Scene& scene, const ViewSettings& settings, Size size);
  /// Keeps the camera's direction.
  void frameAll(const Scene& scene);
  /// The part of the picture that the section plot leaves.
  Rect terrainArea() const;
  bool isAnnotated() const;
  /// Where the block is cut open. The top view, and a cut that would leave nothing, show only the line.
  std::optional<Cut> opening(const Scene& scene) const;

  Lens lens(const Scene& scene) const { return camera.lens(size, scene.bounds(style.exaggeration)); }
  bool operator==(const RenderView&) const = default;
};

}  // namespace heightstack
