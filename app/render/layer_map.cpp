#include "app/render/layer_map.hpp"

#include <algorithm>
#include <glm/packing.hpp>
#include <glm/vec4.hpp>

namespace heightstack {
namespace {

constexpr int blockCells = 512;

/// Puts into the finest level what `texelOf` makes of the values of some cells.
template <class TexelOf>
void storeCells(const Pyramid& pyramid, Rect cells, const std::vector<float>& values, GLenum format, GLenum type,
                TexelOf texelOf) {
  const Rect texels = pyramid.texelsOf(cells);
  const auto field = Field<const float>::over(cells, values.data());
  std::vector<decltype(texelOf(0.0f))> stored;
  stored.reserve(texels.size().cells());
  for (int y = texels.top; y < texels.bottom; ++y) {
    for (int x = texels.left; x < texels.right; ++x) {
      stored.push_back(texelOf(*field.at(x * pyramid.step(), y * pyramid.step())));
    }
  }
  glTextureSubImage2D(pyramid.name(), 0, texels.left, texels.top, texels.size().width, texels.size().height, format,
                      type, stored.data());
  pyramid.reduce(texels);
}

}  // namespace

LayerMap::LayerMap(Size grid, std::optional<std::size_t> thicknessOf, const std::vector<glm::vec3>& colours)
    : thicknessOf_(thicknessOf), pyramid_(grid, thicknessOf ? GL_R32F : GL_RGBA8) {
  for (const glm::vec3 colour : colours) colours_.push_back(glm::packUnorm4x8(glm::vec4(colour, 1)));
  for (int top = 0; top < grid.height; top += blockCells) {
    for (int left = 0; left < grid.width; left += blockCells) {
      blocks_.push_back({Rect{left, top, left + blockCells, top + blockCells}.within(Rect::of(grid))});
    }
  }
}

void LayerMap::invalidate(Rect cells) {
  for (Block& block : blocks_) block.stale = block.stale || block.cells.meets(cells);
}

bool LayerMap::isStale() const { return std::ranges::any_of(blocks_, &Block::stale); }

void LayerMap::rebuild(Composite& composite, std::chrono::milliseconds limit) {
  const auto deadline = std::chrono::steady_clock::now() + limit;
  for (Block& block : blocks_) {
    if (!block.stale) continue;
    rebuildBlock(composite, block);
    if (std::chrono::steady_clock::now() >= deadline) break;
  }
  gl::check("make the map of layers");
  if (isStale()) return;
  whole_ = true;
  total_ = {};
  for (const Block& block : blocks_) total_ = total_.joinedWith(block.earthworks);
}

void LayerMap::rebuildBlock(Composite& composite, Block& block) const {
  if (thicknessOf_) {
    const std::vector<float> thicknesses = thicknessesIn(composite, *thicknessOf_, block.cells);
    block.earthworks = Earthworks::of(thicknesses, composite.grid());
    storeCells(pyramid_, block.cells, thicknesses, GL_RED, GL_FLOAT, [](float thickness) { return thickness; });
  } else {
    const Buffer<float> layers(composite.backend(), block.cells.size().cells());
    composite.buildTopLayers(block.cells, Field<float>::over(block.cells, layers.data()));
    storeCells(pyramid_, block.cells, layers.downloaded(), GL_RGBA, GL_UNSIGNED_INT_8_8_8_8_REV,
               [&](float layer) { return colours_[layer > 0 ? static_cast<std::size_t>(layer) : 0]; });
  }
  block.stale = false;
}

}  // namespace heightstack
