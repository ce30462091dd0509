// Draws a terrain, alike in a window's context and a headless one.
#pragma once

#include <cstddef>
#include <limits>

#include "app/io/picture.hpp"
#include "app/render/camera.hpp"
#include "app/render/gl.hpp"
#include "app/render/vertex_buffer.hpp"

namespace heightstack {

/// Everything but the vertices that decides a picture.
struct Shot {
  Size size;
  OrbitCamera camera;
  Direction sun;
  double exaggeration = 1;
  /// Cells under a pixel wide are always skipped. A window that must stay fluid may ask to skip more.
  std::size_t mostCells = std::numeric_limits<std::size_t>::max();

  /// The whole terrain, as the settings ask for it.
  static Shot framing(const VertexBuffer& vertices, const ViewSettings& settings, Size size);
  bool operator==(const Shot&) const = default;
};

class Renderer {
 public:
  Renderer();

  /// Draws into the renderer's own picture. With no vertices, that is only sky.
  void draw(const VertexBuffer* vertices, const Shot& shot);

  /// Copies the last picture into the window, with its lower left corner so far from the window's.
  void present(int left, int bottom) const;
  Picture download() const;

 private:
  void drawTerrain(const VertexBuffer& vertices, int stride) const;

  gl::Object sky_;
  gl::Object terrain_;
  gl::Object scene_;
  gl::Object noAttributes_;
  gl::Framebuffer multisampled_;
  gl::Framebuffer resolved_;
};

}  // namespace heightstack
