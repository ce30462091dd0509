#include "app/render/renderer.hpp"

#include <algorithm>
#include <glm/glm.hpp>

#include "embedded/skyFragment.hpp"
#include "embedded/skyVertex.hpp"
#include "embedded/terrainFragment.hpp"
#include "embedded/terrainVertex.hpp"

namespace heightstack {
namespace {

/// The uniform block of shaders/scene.glsl.
struct Scene {
  glm::mat4 worldToClip;
  glm::mat4 clipToRay;
  glm::vec4 eye;
  glm::vec4 toSun;
  float lowest = 0;
  float relief = 1;
  float exaggeration = 1;
  float hazeDistance = 1;
};

/// Every how many-th vertex to draw: one value for all chunks, so that their borders meet.
int strideFor(const Grid& grid, const Bounds& bounds, const Shot& shot) {
  const double pixel = OrbitCamera::pixelSpan(bounds.distanceTo(shot.camera.eye()), shot.size);
  const double cell = std::max(grid.cellWidth, grid.cellHeight);
  int stride = 1;
  while (stride < VertexBuffer::chunkCells &&
         (2 * stride * cell <= pixel || grid.size.cells() / stride / stride > shot.mostCells)) {
    stride *= 2;
  }
  return stride;
}

void copyPixels(GLuint from, GLuint to, Size size, int left, int bottom) {
  glBlitNamedFramebuffer(from, to, 0, 0, size.width, size.height, left, bottom, left + size.width, bottom + size.height,
                         GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

}  // namespace

Shot Shot::framing(const VertexBuffer& vertices, const ViewSettings& settings, Size size) {
  const Bounds bounds = Bounds::of(vertices.grid(), vertices.heights(), settings.exaggeration);
  return {size, OrbitCamera::framing(bounds, settings.camera, size), settings.sun, settings.exaggeration};
}

Renderer::Renderer()
    : sky_(gl::makeProgram(embedded::skyVertex, embedded::skyFragment)),
      terrain_(gl::makeProgram(embedded::terrainVertex, embedded::terrainFragment)),
      scene_(gl::makeBuffer(sizeof(Scene), GL_DYNAMIC_DRAW)),
      noAttributes_(gl::makeVertexArray()) {}

void Renderer::draw(const VertexBuffer* vertices, const Shot& shot) {
  if (shot.size != resolved_.size()) {
    multisampled_ = gl::Framebuffer(shot.size, 4);
    resolved_ = gl::Framebuffer(shot.size, 0);
  }
  const HeightRange heights = vertices ? vertices->heights() : HeightRange{};
  const Bounds bounds = Bounds::of(vertices ? vertices->grid() : Grid{}, heights, shot.exaggeration);
  Scene scene{.worldToClip = shot.camera.worldToClip(shot.size),
              .clipToRay = shot.camera.clipToRay(shot.size),
              .eye = glm::vec4(shot.camera.eye(), 1),
              .toSun = glm::vec4(unitVector(shot.sun), 0),
              .exaggeration = static_cast<float>(shot.exaggeration),
              .hazeDistance = static_cast<float>(22 * bounds.diagonal())};
  if (!heights.empty()) scene.lowest = heights.low;
  if (heights.high > heights.low) scene.relief = heights.high - heights.low;
  glNamedBufferSubData(scene_.name(), 0, sizeof(scene), &scene);
  glBindBufferBase(GL_UNIFORM_BUFFER, 0, scene_.name());

  glBindFramebuffer(GL_FRAMEBUFFER, multisampled_.name());
  glViewport(0, 0, shot.size.width, shot.size.height);
  glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_GEQUAL);
  glClearDepth(0);
  glClear(GL_DEPTH_BUFFER_BIT);
  glBindVertexArray(noAttributes_.name());
  if (vertices) drawTerrain(*vertices, strideFor(vertices->grid(), bounds, shot));
  glUseProgram(sky_.name());
  glDrawArrays(GL_TRIANGLES, 0, 3);

  copyPixels(multisampled_.name(), resolved_.name(), shot.size, 0, 0);
  glDisable(GL_DEPTH_TEST);
  glClipControl(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  gl::check("draw the terrain");
}

void Renderer::drawTerrain(const VertexBuffer& vertices, int stride) const {
  glUseProgram(terrain_.name());
  glEnable(GL_CLIP_DISTANCE0);
  glUniform1i(1, stride);
  for (std::size_t i = 0; i < vertices.chunks().size(); ++i) {
    if (!vertices.chunks()[i].built) continue;
    const Size size = vertices.chunks()[i].rect.size();
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, vertices.bufferOf(i));
    glUniform2i(0, size.width, size.height);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 2 * (divideUp(size.width - 1, stride) + 1),
                          divideUp(size.height - 1, stride));
  }
  glDisable(GL_CLIP_DISTANCE0);
}

void Renderer::present(int left, int bottom) const { copyPixels(resolved_.name(), 0, resolved_.size(), left, bottom); }

Picture Renderer::download() const {
  Picture picture(resolved_.size());
  const Rows rows = picture.bytes();
  glBindFramebuffer(GL_READ_FRAMEBUFFER, resolved_.name());
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glReadPixels(0, 0, picture.size().width, picture.size().height, GL_RGB, GL_UNSIGNED_BYTE, rows.data);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
  gl::check("read the picture back");
  for (int top = 0, bottom = rows.size.height - 1; top < bottom; ++top, --bottom) {
    std::swap_ranges(rows.row(top), rows.row(top) + rows.rowBytes(), rows.row(bottom));
  }
  return picture;
}

}  // namespace heightstack
