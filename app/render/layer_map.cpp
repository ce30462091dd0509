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
      pyramid_(grid, colouring == Colouring::layer || colouring == Colouring::materials ? GL_RGBA8 : GL_R32F) {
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
  const bool isDone = colouring_ == Colouring::materials && rebuildShared(composite);
  for (std::size_t count = 0; !isDone && count < blocks_.size(); ++count) {
    Block& block = blocks_[next_++ % blocks_.size()];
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

bool LayerMap::rebuildShared(Composite& composite) {
  if (!mayShare_ || composite.backend().device() != Device::cuda) return false;
  const Size grid = composite.grid().size;
  const Size band{grid.width, std::clamp((8 << 20) / grid.width, 1, grid.height)};
  try {
    if (!shared_) {
      sharedValues_ = gl::makeBuffer(band.cells() * sizeof(float), GL_DYNAMIC_DRAW);
      shared_ = shareWithCuda({&sharedValues_, 1});
    }
  } catch (const InteropUnavailable&) {
    sharedValues_ = {};
    return mayShare_ = false;
  }
  Rect stale;
  for (const Block& block : blocks_) stale = block.stale ? stale.joinedWith(block.cells) : stale;
  forEachBand(stale, band.height, [&](Rect cells) {
    shared_->whileMapped([&](std::span<void* const> buffers) {
      composite.buildMaterials({.cells = cells, .colours = Field<float>::over(cells, static_cast<float*>(buffers[0]))});
    });
    storeFrom(sharedValues_, cells);
  });
  pyramid_.reduce(pyramid_.texelsOf(stale));
  for (Block& block : blocks_) block.stale = false;
  return true;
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
    const Buffer<float> values(composite.backend(), block.cells.size().cells());
    const auto field = Field<float>::over(block.cells, values.data());
    colouring_ == Colouring::layer ? composite.buildTopLayers(block.cells, field)
                                   : composite.buildMaterials({.cells = block.cells, .colours = field});
    store(block.cells, values.downloaded());
  }
  block.stale = false;
}

void LayerMap::store(Rect cells, std::span<const float> values) const {
  gl::refill(values_, values);
  storeFrom(values_, cells);
  pyramid_.reduce(pyramid_.texelsOf(cells));
}

void LayerMap::storeFrom(const gl::Object& values, Rect cells) const {
  // A shader stores the values, since uploading into a texture that shaders also write is very slow on NVIDIA's driver.
  const Rect texels = pyramid_.texelsOf(cells);
  glUseProgram(program_->paint.name());
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, values.name());
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, palette_);
  pyramid_.bindAsImage(0);
  glUniform3i(0, cells.left, cells.top, cells.size().width);
  glUniform4i(1, texels.left, texels.top, texels.right, texels.bottom);
  glUniform1i(2, pyramid_.step());
  glUniform1i(3, colouring_ == Colouring::layer ? 1 : 0);
  glUniform1i(4, colouring_ == Colouring::materials ? 1 : 0);
  gl::dispatch(texels.size());
}

}  // namespace heightstack
