// Draws a terrain, alike in a window's context and a headless one.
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
  /// Stretches that picture over a part of the window, whose rows count from the bottom.
  void present(Rect area) const;
  /// The depth of what a pixel of that picture shows, unless it is the backdrop. It waits for GL.
  std::optional<double> depthAt(glm::dvec2 pixel) const;
  /// In that picture, with skirts and without what was culled.
  std::size_t trianglesDrawn() const { return triangles_; }

  /// A picture of any size with its annotations, drawn in tiles. It replaces the renderer's own.
  Picture photograph(const Scene& scene, const RenderView& renderView, int tileSide = 2048);
  /// Whether any of the terrain is in the last photograph.
  bool showedTerrain() const { return showedTerrain_; }

 private:
  /// The first pass leaves depths and marks for each sample, and the second colours and depths for each pixel.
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
