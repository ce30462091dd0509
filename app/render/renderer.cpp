#include "app/render/renderer.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <glm/glm.hpp>
#include <vector>

#include "app/render/annotations.hpp"
#include "app/render/scene_uniforms.hpp"
#include "embedded/fineShader.hpp"
#include "embedded/shadeShader.hpp"
#include "embedded/terrainFragment.hpp"
#include "embedded/terrainVertex.hpp"

namespace heightstack {
namespace {

/// Every OpenGL 4.5 driver supports four samples.
constexpr int samplesPerPixel = 4;
constexpr int rampTexels = 512;
/// The number of quads along a side of a patch, including the skirt at both ends.
constexpr int skirtedQuads = patchQuads + 2;
constexpr int patchTriangles = 2 * skirtedQuads * skirtedQuads;

std::vector<std::uint16_t> patchIndices() {
  // Quads are listed in narrow bands, so that the row above is still in the GPU's vertex cache.
  constexpr int bandQuads = 7;
  constexpr int pitch = skirtedQuads + 1;
  std::vector<std::uint16_t> indices;
  for (int band = 0; band < skirtedQuads; band += bandQuads) {
    for (int y = 0; y < skirtedQuads; ++y) {
      for (int x = band; x < std::min(band + bandQuads, skirtedQuads); ++x) {
        for (const int corner : {0, pitch, pitch + 1, 0, pitch + 1, 1}) indices.push_back(y * pitch + x + corner);
      }
    }
  }
  return indices;
}

void fillRamp(const gl::Object& texture, const ColourScale& scale) {
  std::array<glm::u8vec4, rampTexels> texels{};
  for (int i = 0; i < rampTexels; ++i) {
    const double value = glm::mix(scale.ends.low, scale.ends.high, i / (rampTexels - 1.0));
    texels[i] = glm::vec4(255.0f * scale.colourAt(value) + 0.5f, 255);
  }
  glTextureSubImage2D(texture.name(), 0, 0, 0, rampTexels, 1, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
}

void readPixels(const gl::Object& framebuffer, Rect pixels, GLenum format, GLenum type, void* target) {
  glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer.name());
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glReadPixels(pixels.left, pixels.top, pixels.size().width, pixels.size().height, format, type, target);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
  gl::check("read the picture back");
}

}  // namespace

Renderer::Targets::Targets(Size pixels)
    : size(pixels),
      depthSamples(gl::makeMultisampledTexture(size, GL_DEPTH_COMPONENT32F, samplesPerPixel)),
      markSamples(gl::makeMultisampledTexture(size, GL_R8, samplesPerPixel)),
      fineDepths(gl::makeTexture({2 * size.width, 2 * size.height}, GL_R32UI)),
      colours(gl::makeTexture(size, GL_RGBA8)),
      depths(gl::makeTexture(size, GL_R32F)),
      firstPass(gl::makeFramebuffer(markSamples, depthSamples)),
      picture(gl::makeFramebuffer(colours)),
      pictureDepths(gl::makeFramebuffer(depths)) {
  glClearTexImage(fineDepths.name(), 0, GL_RED_INTEGER, GL_UNSIGNED_INT, nullptr);
}

Renderer::Renderer()
    : fine_(gl::makeComputeProgram(embedded::fineShader)),
      terrain_(gl::makeProgram(embedded::terrainVertex, embedded::terrainFragment)),
      shade_(gl::makeComputeProgram(embedded::shadeShader)),
      scene_(gl::makeBuffer(0, GL_DYNAMIC_DRAW)),
      patches_(gl::makeBuffer(0, GL_DYNAMIC_DRAW)),
      indices_(gl::makeBuffer(0, GL_STATIC_DRAW)),
      patchMesh_(gl::makeVertexArray()),
      ramp_(gl::makeTexture({rampTexels, 1}, GL_SRGB8_ALPHA8)) {
  gl::refill<std::uint16_t>(indices_, patchIndices());
  glVertexArrayElementBuffer(patchMesh_.name(), indices_.name());
}

void Renderer::drawPart(const Scene& scene, const RenderView& renderView, Rect pixels) {
  // The targets only grow, since a window changes the picture's size whenever the camera starts or stops moving.
  drawn_ = pixels.size();
  const Size needed = Rect::of(targets_.size).joinedWith(Rect::of(drawn_)).size();
  if (needed != targets_.size) targets_ = Targets(needed);
  glBindFramebuffer(GL_FRAMEBUFFER, targets_.firstPass.name());
  SceneUniforms uniforms = SceneUniforms::of(scene, renderView, pixels);
  for (int i = 0; i < samplesPerPixel; ++i) {
    std::array<float, 2> position{};
    glGetMultisamplefv(GL_SAMPLE_POSITION, i, position.data());
    uniforms.samplesX[i] = position[0];
    uniforms.samplesY[i] = position[1];
  }
  gl::refill<SceneUniforms>(scene_, {&uniforms, 1});
  glBindBufferBase(GL_UNIFORM_BUFFER, 0, scene_.name());
  glBindImageTexture(2, targets_.fineDepths.name(), 0, GL_FALSE, 0, GL_READ_WRITE, GL_R32UI);

  glViewport(0, 0, drawn_.width, drawn_.height);
  glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
  glDepthFunc(GL_GREATER);
  glClearDepth(0);
  constexpr std::array switches{GL_DEPTH_TEST, GL_CULL_FACE, GL_CLIP_DISTANCE0, GL_CLIP_DISTANCE1};
  for (const GLenum each : switches) glEnable(each);
  glClear(GL_DEPTH_BUFFER_BIT);
  triangles_ = 0;
  if (scene.vertices) drawPatches(scene, renderView, pixels);
  for (const GLenum each : switches) glDisable(each);
  glClipControl(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);

  shade(scene, renderView.style);
  gl::check("draw the terrain");
}

void Renderer::drawPatches(const Scene& scene, const RenderView& renderView, Rect pixels) {
  const VertexBuffer& vertices = *scene.vertices;
  const double exaggeration = renderView.style.exaggeration;
  const std::vector<ChunkPatches> chunks =
      choosePatches(vertices.relief(), vertices.grid(),
                    {renderView.lens(scene), pixels, exaggeration, scene.bounds(exaggeration).low.z,
                     renderView.pixelError, renderView.opening(scene), !renderView.style.wireframe});
  glUseProgram(fine_.name());
  drawList(vertices, chunks, &ChunkPatches::fine);

  glBindVertexArray(patchMesh_.name());
  glUseProgram(terrain_.name());
  drawList(vertices, chunks, &ChunkPatches::others);
}

void Renderer::drawList(const VertexBuffer& vertices, const std::vector<ChunkPatches>& chunks,
                        std::vector<Patch> ChunkPatches::* list) {
  std::vector<Patch> all;
  for (const ChunkPatches& each : chunks) all.insert(all.end(), (each.*list).begin(), (each.*list).end());
  if (all.empty()) return;
  triangles_ += all.size() * patchTriangles;
  gl::refill<Patch>(patches_, all);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, patches_.name());
  GLint first = 0;
  for (const ChunkPatches& each : chunks) {
    const auto count = static_cast<GLsizei>((each.*list).size());
    if (count == 0) continue;
    const Rect rect = vertices.chunks()[each.chunk].rect;
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, vertices.bufferOf(each.chunk));
    glUniform4i(0, rect.left, rect.top, rect.right, rect.bottom);
    glUniform1i(1, first);
    if (list == &ChunkPatches::fine) {
      glDispatchCompute(count, 1, 1);
    } else {
      glDrawElementsInstanced(GL_TRIANGLES, 3 * patchTriangles, GL_UNSIGNED_SHORT, nullptr, count);
    }
    first += count;
  }
}

void Renderer::shade(const Scene& scene, const RenderStyle& style) const {
  if (const std::optional<ColourScale> scale = scene.colourScale(style)) fillRamp(ramp_, *scale);
  const Relief* relief = scene.vertices ? &scene.vertices->relief() : nullptr;
  const std::array<GLuint, 9> textures{targets_.depthSamples.name(),
                                       targets_.markSamples.name(),
                                       relief ? relief->heightMap().name() : 0,
                                       relief ? relief->slopeMap().name() : 0,
                                       ramp_.name(),
                                       scene.layerMap() ? scene.layerMap()->texture() : 0,
                                       scene.drape ? scene.drape->texture() : 0,
                                       scene.rivers ? scene.rivers->rivers() : 0,
                                       scene.rivers ? scene.rivers->lakes() : 0};
  glBindTextures(0, textures.size(), textures.data());
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 2, scene.strata() ? scene.strata()->buffer() : 0);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 3, scene.layers ? scene.layers->palette() : 0);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 4, scene.rivers ? scene.rivers->reaches() : 0);
  glBindImageTexture(0, targets_.colours.name(), 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
  glBindImageTexture(1, targets_.depths.name(), 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_R32F);
  glUseProgram(shade_.name());
  glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
  gl::dispatch(drawn_);
  glMemoryBarrier(GL_FRAMEBUFFER_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
  glBindTextures(0, textures.size(), nullptr);
}

void Renderer::present(Rect area) const {
  glBlitNamedFramebuffer(targets_.picture.name(), 0, 0, 0, drawn_.width, drawn_.height, area.left, area.top, area.right,
                         area.bottom, GL_COLOR_BUFFER_BIT, area.size() == drawn_ ? GL_NEAREST : GL_LINEAR);
}

std::optional<double> Renderer::depthAt(glm::dvec2 pixel) const {
  if (!(pixel.x >= 0 && pixel.x < drawn_.width && pixel.y >= 0 && pixel.y < drawn_.height)) return std::nullopt;
  const int x = static_cast<int>(pixel.x);
  const int y = drawn_.height - 1 - static_cast<int>(pixel.y);
  float depth = 0;
  readPixels(targets_.pictureDepths, {x, y, x + 1, y + 1}, GL_RED, GL_FLOAT, &depth);
  return depth > 0 ? std::optional<double>(depth) : std::nullopt;
}

std::vector<float> Renderer::depths() const {
  std::vector<float> all(drawn_.cells());
  if (!all.empty()) readPixels(targets_.pictureDepths, Rect::of(drawn_), GL_RED, GL_FLOAT, all.data());
  return all;
}

Picture Renderer::renderToImage(const Scene& scene, const RenderView& renderView, int tileSide) {
  Picture picture(renderView.size);
  showedTerrain_ = false;
  for (int top = 0; top < renderView.size.height; top += tileSide) {
    for (int left = 0; left < renderView.size.width; left += tileSide) {
      const Rect part = Rect{left, top, left + tileSide, top + tileSide}.within(Rect::of(renderView.size));
      drawPart(scene, renderView, part);
      const Picture tile(drawn_);
      readPixels(targets_.picture, Rect::of(drawn_), GL_RGB, GL_UNSIGNED_BYTE, tile.pixel(0, 0));
      for (int y = 0; y < drawn_.height; ++y) {
        std::copy_n(tile.pixel(0, y), tile.bytes().rowBytes(), picture.pixel(left, part.bottom - 1 - y));
      }
      showedTerrain_ = showedTerrain_ || std::ranges::max(depths()) > 0;
    }
  }
  for (const Canvas& panel : annotationsOf(scene, renderView)) panel.layOver(picture);
  return picture;
}

}  // namespace heightstack
