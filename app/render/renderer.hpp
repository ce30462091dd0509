// Draws a terrain, in either a window's context or a headless one.
#pragma once

#include <cstddef>
#include <optional>

#include "app/io/picture.hpp"
#include "app/render/gl.hpp"
#include "app/render/patches.hpp"
#include "app/render/render_view.hpp"

namespace heightstack {

class Renderer {
 public:
  Renderer();

  /// Draws into the renderer's own picture, without annotations.
  void draw(const Scene& scene, const RenderView& renderView) {
    drawPart(scene, renderView, Rect::of(renderView.size));
  }
  /// Stretches the last picture over an area of the window. The area's rows count from the bottom.
  void present(Rect area) const;
  /// Returns the depth at a pixel of the last picture, or nothing if it shows the backdrop. It waits for GL.
  std::optional<double> depthAt(glm::dvec2 pixel) const;
  /// Returns all those depths, bottom row first, with 0 for the backdrop.
  std::vector<float> depths() const;
  Size drawnSize() const { return drawn_; }
  /// Returns the number of triangles in the last picture, including skirts and excluding culled patches.
  std::size_t trianglesDrawn() const { return triangles_; }

  /// Returns an annotated picture of any size. It is drawn in tiles, which overwrite the renderer's own picture.
  Picture renderToImage(const Scene& scene, const RenderView& renderView, int tileSide = 2048);
  /// Returns whether the last renderToImage showed any terrain.
  bool showedTerrain() const { return showedTerrain_; }

 private:
  /// The first pass writes a depth and a mark for each sample. The second writes a colour and a depth for each pixel.
  struct Targets {
    Targets() = default;
    explicit Targets(Size pixels);

    Size size;
    gl::Object depthSamples;
    gl::Object markSamples;
    gl::Object fineDepths;
    gl::Object colours;
    gl::Object depths;
    gl::Object firstPass;
    gl::Object picture;
    gl::Object pictureDepths;
  };

  void drawPart(const Scene& scene, const RenderView& renderView, Rect pixels);
  void drawPatches(const Scene& scene, const RenderView& renderView, Rect pixels);
  void drawList(const VertexBuffer& vertices, const std::vector<ChunkPatches>& chunks,
                std::vector<Patch> ChunkPatches::* list);
  void shade(const Scene& scene, const RenderStyle& style) const;

  gl::Object fine_;
  gl::Object terrain_;
  gl::Object shade_;
  gl::Object scene_;
  gl::Object patches_;
  gl::Object indices_;
  gl::Object patchMesh_;
  gl::Object ramp_;
  Targets targets_;
  Size drawn_;
  std::size_t triangles_ = 0;
  bool showedTerrain_ = false;
};

}  // namespace heightstack
