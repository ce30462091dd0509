#include "app/render/layer_map.hpp"

#include <algorithm>

#include "embedded/paintShader.hpp"

namespace heightstack {

struct LayerMap::Program {
  gl::Object paint = gl::makeComputeProgram(embedded::paintShader);
};

LayerMap::LayerMap(Size grid, Colouring colouring, std::size_t layer, GLuint palette)
    : colouring_(colouring),
      layer_(layer),
      palette_(palette),
      program_(gl::shared<Program>()),
      values_(gl::makeBuffer(0, GL_DYNAMIC_DRAW)),
      pyramid_(grid, colouring == Colouring::layer ? GL_RGBA8 : GL_R32F) {
  constexpr int blockCells = 512;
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
  if (colouring_ == Colouring::mask) {
    const Piece weights = Piece::fresh(block.cells, SampleType::f32);
    composite.buildWeights(weights, layer_);
    store(block.cells, weights.own.samples<float>());
  } else if (colouring_ == Colouring::thickness) {
    const std::vector<float> thicknesses = thicknessesIn(composite, layer_, block.cells);
    block.earthworks = Earthworks::of(thicknesses, block.cells, composite);
    store(block.cells, thicknesses);
  } else {
    const Buffer<float> layers(composite.backend(), block.cells.size().cells());
    composite.buildTopLayers(block.cells, Field<float>::over(block.cells, layers.data()));
    store(block.cells, layers.downloaded());
  }
  block.stale = false;
}

void LayerMap::store(Rect cells, std::span<const float> values) const {
  // A shader stores the values, since uploading into a texture that shaders also write is very slow on NVIDIA's driver.
  const Rect texels = pyramid_.texelsOf(cells);
  gl::refill(values_, values);
  glUseProgram(program_->paint.name());
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, values_.name());
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, palette_);
  pyramid_.bindAsImage(0);
  glUniform3i(0, cells.left, cells.top, cells.size().width);
  glUniform4i(1, texels.left, texels.top, texels.right, texels.bottom);
  glUniform1i(2, pyramid_.step());
  glUniform1i(3, colouring_ == Colouring::layer ? 1 : 0);
  gl::dispatch(texels.size());
  pyramid_.reduce(texels);
}

}  // namespace heightstack
