// Terrains made from formulas, and pictures of them.
#pragma once

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <functional>
#include <glm/glm.hpp>
#include <memory>

#include "app/io/inputs.hpp"
#include "app/render/headless_context.hpp"
#include "app/render/renderer.hpp"
#include "app/terrain/resident_terrain.hpp"
#include "tests/support/files.hpp"
#include "tests/support/required.hpp"

namespace heightstack::test {

/// The height at a point in ground metres.
using GroundFormula = std::function<double(double x, double y)>;

class RenderFixture : public testing::Test {
 protected:
  /// Sums the layers on a square grid.
  void build(int side, const std::vector<GroundFormula>& layers, double extent = 4096) {
    const double cell = extent / (side - 1);
    for (std::size_t i = 0; i < layers.size(); ++i) {
      std::vector<float> heights;
      for (int row = side - 1; row >= 0; --row) {
        for (int column = 0; column < side; ++column) heights.push_back(layers[i](column * cell, row * cell));
      }
      writeRaw(scratch / fmt::format("{}.r32", i), heights);
    }
    Stack stack = stackOf({.paths = {scratch.path()}});
    stack.grid.extent = Extent{extent};
    Progress progress;
    terrain = std::make_unique<ResidentTerrain>(std::move(stack), Resources{}, Purpose::editing, progress);
    if (!vertices) vertices = std::make_unique<VertexBuffer>(terrain->composite());
    vertices->rebuild(terrain->composite());
    scene = {vertices.get(), &layerView};
  }

  void frame(Direction camera, RenderStyle style, Size size = {256, 256}) {
    style.annotations = false;
    layerView.follow(terrain->composite(), keysOf(*terrain), *vertices, style);
    renderView = RenderView::framing(scene, {camera, style}, size);
  }

  /// Puts the camera at `eye`, in the camera's space.
  void standAt(glm::dvec3 eye, Direction from, double focus) {
    renderView.camera.lookFrom(from);
    renderView.camera.focusAt(focus);
    renderView.camera.move(eye - renderView.camera.eye());
  }

  void take() { picture = renderer.renderToImage(scene, renderView); }

  glm::ivec3 colourAt(glm::ivec2 pixel) const {
    const std::uint8_t* bytes = picture.pixel(pixel.x, pixel.y);
    return {bytes[0], bytes[1], bytes[2]};
  }
  glm::ivec3 colourOf(glm::dvec3 point) const { return colourAt(required(renderView.lens(scene).pixelOf(point))); }

  /// Returns the point that the middle of a pixel shows.
  std::optional<glm::dvec3> pointAt(glm::ivec2 pixel) const {
    const glm::dvec2 middle = glm::dvec2(pixel) + 0.5;
    const std::optional<double> depth = renderer.depthAt(middle);
    return depth ? std::optional(renderView.lens(scene).pointAt(middle, *depth)) : std::nullopt;
  }

  void forEachPixel(const std::function<void(glm::ivec2)>& visit, int step = 1) const {
    for (int y = 0; y < renderView.size.height; y += step) {
      for (int x = 0; x < renderView.size.width; x += step) visit({x, y});
    }
  }

  /// Counts the pixels in which some channel differs from another picture's by more than `steps`.
  int differences(const Picture& other, int steps) const {
    int count = 0;
    forEachPixel([&](glm::ivec2 pixel) {
      const std::uint8_t* bytes = other.pixel(pixel.x, pixel.y);
      if (gap(colourAt(pixel), {bytes[0], bytes[1], bytes[2]}) > steps) ++count;
    });
    return count;
  }

  static int gap(glm::ivec3 a, glm::ivec3 b) {
    const glm::ivec3 apart = glm::abs(a - b);
    return std::max({apart.r, apart.g, apart.b});
  }

  Scratch scratch;
  HeadlessContext context;
  Renderer renderer;
  std::unique_ptr<ResidentTerrain> terrain;
  std::unique_ptr<VertexBuffer> vertices;
  LayerView layerView;
  Scene scene;
  RenderView renderView;
  Picture picture{{1, 1}};
};

}  // namespace heightstack::test
