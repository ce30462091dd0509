// Keeps a picture of the terrain on the window, drawn only when it changes and only as finely as there is time for.
#pragma once

#include <optional>
#include <vector>

#include "app/render/canvas.hpp"
#include "app/render/renderer.hpp"

namespace heightstack {

/// The ground that a picture showed, which stays as it was while the terrain changes.
struct GroundPicture {
  Lens lens;
  glm::dvec2 corner{0};  ///< The window point of the lens's upper left.
  double shrunk = 1;
  double exaggeration = 1;
  Size size;
  std::vector<float> depths;

  /// Returns the point in ground metres that lay at a window point, unless that showed the sky.
  std::optional<glm::dvec3> pointAt(glm::dvec2 windowPoint) const;
};

/// A canvas as a texture, to show over an area of the window.
struct OverlayTexture {
  explicit OverlayTexture(const Canvas& canvas);
  void show(Rect area) const;

  Rect place;
  gl::Object texture;
};

class Screen {
 public:
  /// Fills an area of the window. `changed` says that the scene has changed. In a `hurry`, a slow GL draws a draft.
  void show(const Scene& scene, const RenderView& renderView, Rect area, bool changed, bool hurry);
  /// Lays one more overlay panel over the picture, for this frame only.
  void showAlso(const Canvas& canvas, Rect area);

  /// Returns the point that the picture shows at a pixel of the area, in the camera's space.
  std::optional<glm::dvec3> pointAt(glm::dvec2 pixel) const;
  GroundPicture groundPicture(glm::dvec2 corner, double exaggeration) const {
    return {lens_, corner, shrunk_, exaggeration, renderer_.drawnSize(), renderer_.depths()};
  }
  bool showsDraft() const { return showsDraft_; }
  /// Renders the view at full quality, with its annotations.
  Picture renderToImage(const Scene& scene, RenderView renderView);

  double secondsOfLastFrame() const { return seconds_; }
  std::size_t trianglesDrawn() const { return renderer_.trianglesDrawn(); }

 private:
  void draw(const Scene& scene, const RenderView& renderView, double shrink);

  Renderer renderer_;
  std::optional<RenderView> drawn_;
  Lens lens_;          ///< The picture's lens, at the area's size.
  double shrunk_ = 1;  ///< The area's pixels that one pixel of the picture spans.
  bool showsDraft_ = false;
  double draftShrink_ = 1;
  double seconds_ = 0;
  std::vector<OverlayTexture> panels_;
  std::optional<OverlayTexture> transientPanel_;
};

}  // namespace heightstack
