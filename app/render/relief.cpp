#include "app/render/relief.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "embedded/leafStatsShader.hpp"
#include "embedded/mapShader.hpp"

namespace heightstack {
namespace {

/// Makes a program current, and gives it the inputs of shaders/chunk.glsl.
void useOnChunk(const gl::Object& program, const Relief::Change& change) {
  glUseProgram(program.name());
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, change.vertices);
  glUniform4i(0, change.chunk.left, change.chunk.top, change.chunk.right, change.chunk.bottom);
}

}  // namespace

static_assert(Relief::leafCells << (Relief::levels - 1) == chunkCells);

struct Relief::Programs {
  gl::Object map = gl::makeComputeProgram(embedded::mapShader);
  gl::Object statsFromMap = gl::makeComputeProgram(embedded::leafStatsShader);
};

void Relief::Node::include(const Node& other) {
  low = std::min(low, other.low);
  high = std::max(high, other.high);
  sum += other.sum;
  voids += other.voids;
  touchesVoid |= other.touchesVoid;
  for (int i = 0; i < levels; ++i) errors[i] = std::max(errors[i], other.errors[i]);
}

Relief::Relief(Size grid)
    : programs_(gl::shared<Programs>()), grid_(grid), heightMap_(grid, GL_R32F), slopeMap_(grid, GL_RG16F) {
  const Rect quads{0, 0, std::max(grid.width - 1, 1), std::max(grid.height - 1, 1)};
  for (int level = 0; level < levels; ++level) {
    counts_[level] = blocksOf(quads, leafCells << level).size();
    nodes_[level].resize(counts_[level].cells());
  }
  leaves_ = gl::ReadbackBuffer(std::as_bytes(std::span(nodes_[0])));
  if (heightMap_.step() > 1) {
    statsFromVertices_ = gl::makeComputeProgram("#define READ_VERTICES\n" + std::string(embedded::leafStatsShader));
  }
}

void Relief::update(std::span<const Change> changes) {
  // Each pass takes all the changes before the next begins, because every barrier drains the GPU.
  for (const Change& change : changes) copyToMaps(change);
  glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_SHADER_STORAGE_BARRIER_BIT);
  for (const Change& change : changes) measureLeaves(change);
  leaves_.fenceWrites();
  // The mipmaps come last, so that the GPU makes them while finish() builds the quadtree.
  reduceMaps(changes);
}

void Relief::copyToMaps(const Change& change) const {
  const Rect texels = heightMap_.texelsOf(change.cells);
  useOnChunk(programs_->map, change);
  heightMap_.bindAsImage(0);
  slopeMap_.bindAsImage(1);
  glUniform4i(1, texels.left, texels.top, texels.right, texels.bottom);
  glUniform1i(2, heightMap_.step());
  gl::dispatch(texels.size());
}

void Relief::measureLeaves(const Change& change) {
  const Rect chunk = change.chunk;
  const Rect cells = change.cells;
  // A vertex belongs to the quads on either side of it.
  const Rect quads = Rect{cells.left - 1, cells.top - 1, cells.right, cells.bottom}.within(
      {chunk.left, chunk.top, std::max(chunk.right - 1, 1), std::max(chunk.bottom - 1, 1)});
  const Rect leaves = blocksOf(quads, leafCells);
  useOnChunk(heightMap_.step() > 1 ? statsFromVertices_ : programs_->statsFromMap, change);
  heightMap_.bindAsImage(0);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, leaves_.name());
  glUniform3i(1, leaves.left, leaves.top, counts_[0].width);
  glUniform2i(2, grid_.width - 1, grid_.height - 1);
  glDispatchCompute(leaves.size().width, leaves.size().height, 1);
  unreadLeaves_ = unreadLeaves_.joinedWith(leaves);
}

void Relief::reduceMaps(std::span<const Change> changes) const {
  const auto reduce = [&](Rect cells) { heightMap_.reduce(heightMap_.texelsOf(cells), &slopeMap_); };
  Rect bounds;
  std::size_t changedCells = 0;
  for (const Change& change : changes) {
    bounds = bounds.joinedWith(change.cells);
    changedCells += change.cells.size().cells();
  }
  // Each rectangle costs a barrier for each level, so changes that fill most of their bounds are reduced as one.
  if (bounds.size().cells() <= 2 * changedCells) return reduce(bounds);
  for (const Change& change : changes) reduce(change.cells);
}

void Relief::finish() {
  Rect changed = std::exchange(unreadLeaves_, {});
  if (changed.empty()) return;
  const std::size_t first = Size{counts_[0].width, changed.top}.cells();
  const std::span rows(&nodes_[0][first], Size{counts_[0].width, changed.size().height}.cells());
  leaves_.read(first * sizeof(Node), std::as_writable_bytes(rows));

  for (int level = 1; level < levels; ++level) {
    changed = blocksOf(changed, 2);
    for (int y = changed.top; y < changed.bottom; ++y) {
      for (int x = changed.left; x < changed.right; ++x) gather(level, x, y);
    }
  }
  heights_ = {};
  double sum = 0;
  for (const Node& root : nodes_.back()) {
    heights_ = heights_.joinedWith({root.low, root.high, root.voids});
    sum += root.sum;
  }
  meanHeight_ = heights_.empty() ? 0 : sum / static_cast<double>(grid_.cells() - heights_.voids);
}

Relief::Node Relief::around(Rect cells) const {
  Node all;
  const Rect leaves =
      blocksOf({cells.left - 1, cells.top - 1, cells.right, cells.bottom}, leafCells).within(Rect::of(counts_[0]));
  for (int y = leaves.top; y < leaves.bottom; ++y) {
    for (int x = leaves.left; x < leaves.right; ++x) all.include(node(0, x, y));
  }
  return all;
}

void Relief::gather(int level, int x, int y) {
  Node parent;
  const Rect children = Rect{2 * x, 2 * y, 2 * x + 2, 2 * y + 2}.within(Rect::of(counts_[level - 1]));
  for (int row = children.top; row < children.bottom; ++row) {
    for (int column = children.left; column < children.right; ++column) {
      const Node& child = node(level - 1, column, row);
      parent.include(child);
      parent.errors[level] = std::max(parent.errors[level], errorGrowth * child.errors[level - 1]);
    }
  }
  nodes_[level][y * counts_[level].width + x] = parent;
}

}  // namespace heightstack
