#include "app/render/river_map.hpp"

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>
#include <limits>

#include "app/render/inland_water.hpp"

namespace heightstack {
namespace {

constexpr int mostRoutedSide = 1500;
constexpr int riverLevels = 5;
/// The texels that the greatest stored value stands for. It must match riverRange in shaders/water.glsl.
constexpr float riverRange = 12;
/// A level holds distances up to this many of its texels from a bank.
constexpr float bankMargin = 3;
constexpr float storedPerTexel = std::numeric_limits<std::int16_t>::max() / riverRange;

/// A river's width goes with the square root of its catchment, as in nature, though these are several times as wide.
float halfWidthOf(double flow, const Grid& grid) {
  return static_cast<float>(std::min(0.002 * std::sqrt(flow / (grid.cellWidth * grid.cellHeight)), 4.0));
}

/// Draws a reach of a river into the texels for which it is the nearest so far. `scale` is the level's texels to a
/// cell.
void drawReach(const RiverNode& from, const RiverNode& to, float halfWidth, float scale, Size size,
               std::vector<glm::i16vec4>& texels) {
  const glm::vec2 start = (from.cell + 0.5f) * scale - 0.5f;
  const glm::vec2 run = (to.cell - from.cell) * scale;
  const glm::vec2 along = run / std::max(glm::dot(run, run), 1e-9f);
  const float radius = halfWidth * scale + bankMargin;
  const glm::ivec2 low = glm::ceil(glm::min(start, start + run) - radius);
  const glm::ivec2 high = glm::floor(glm::max(start, start + run) + radius);
  const Rect near = Rect{low.x, low.y, high.x + 1, high.y + 1}.within(Rect::of(size));
  for (int y = near.top; y < near.bottom; ++y) {
    for (int x = near.left; x < near.right; ++x) {
      const glm::vec2 offset = glm::vec2(x, y) - start;
      const glm::vec2 way = run * std::clamp(glm::dot(offset, along), 0.0f, 1.0f) - offset;
      const float distance = glm::length(way);
      glm::i16vec4& texel = texels[y * size.width + x];
      if (distance <= radius && (distance - halfWidth * scale) * storedPerTexel < texel.w - texel.z * scale)
        texel = glm::vec4(way, halfWidth, distance) * storedPerTexel;
    }
  }
}

std::vector<glm::i16vec4> riverTexelsOf(const InlandWater& water, Size size, int level) {
  const std::vector<RiverNode>& nodes = water.rivers;
  const float scale = std::ldexp(1.0f, -level);
  const auto texelOf = [&](int node) { return glm::ivec2(nodes[node].cell * scale); };
  // A coarse level draws only from the last node in each of its texels.
  const auto isKept = [&](int node) {
    return level == 0 || nodes[node].next == RiverNode::none || texelOf(nodes[node].next) != texelOf(node);
  };
  std::vector<glm::i16vec4> texels(size.cells(), glm::vec4(0, 0, 0, riverRange - 1) * storedPerTexel);
  for (int node = 0; node < std::ssize(nodes); ++node) {
    int next = nodes[node].next;
    if (next == RiverNode::none || !isKept(node)) continue;
    while (!isKept(next)) next = nodes[next].next;
    drawReach(nodes[node], nodes[next], halfWidthOf(nodes[node].flow, water.grid), scale, size, texels);
  }
  return texels;
}

Size halved(Size size, int times) { return {size.width >> times, size.height >> times}; }

}  // namespace

double leastCatchmentOf(const RenderStyle& style, const Grid& grid) {
  const double catchment = style.rivers.value_or(automaticCatchment);
  return catchment == automaticCatchment ? grid.eastWest() * grid.northSouth() / 800 : catchment;
}

RiverGround RiverGround::of(const VertexBuffer& vertices) {
  const Grid& grid = vertices.grid();
  const Pyramid& map = vertices.relief().heightMap();
  int level = 0;
  while (std::max(grid.size.width, grid.size.height) > (mostRoutedSide * map.step()) << level) ++level;
  const int step = map.step() << level;
  const Rect cells = blocksOf(Rect::of(grid.size), step);
  const SpillableRaster heights(cells, SampleType::f32, nullptr);
  map.download(level, heights.bufferFor(cells).rows);
  return {{heights, {cells.size(), grid.cellWidth * step, grid.cellHeight * step}, {}}, grid, step};
}

RiverImage RiverImage::of(const RiverGround& source, const RenderStyle& style, Progress& progress) {
  InlandWater water = InlandWater::of(source.ground, leastCatchmentOf(style, source.drawn), style.water, progress);
  constexpr int block = 1 << (riverLevels - 1);
  const Size routed = water.grid.size;
  const glm::vec2 steps(stepsAlong(source.drawn.size.width), stepsAlong(source.drawn.size.height));
  RiverImage image{.size = {roundUp(routed.width, block), roundUp(routed.height, block)},
                   .lakeLevels = std::move(water.lakeLevels),
                   .lakeSize = routed,
                   .drawn = source.drawn,
                   .placing = glm::vec4(steps, 0.5f, 0.5f) / static_cast<float>(source.step),
                   .leastHalfWidth = halfWidthOf(water.leastCatchment, water.grid)};
  for (int level = 0; level < riverLevels; ++level) {
    progress.advance(0);
    image.levels.push_back(riverTexelsOf(water, halved(image.size, level), level));
  }
  return image;
}

RiverMap::RiverMap(const RiverImage& image)
    : drawn_(image.drawn),
      placing_(image.placing),
      leastHalfWidth_(image.leastHalfWidth),
      rivers_(gl::makeTexture(image.size, GL_RGBA16_SNORM, riverLevels)),
      lakes_(gl::makeTexture(image.lakeSize, GL_R32F)) {
  for (int level = 0; level < riverLevels; ++level) {
    const Size size = halved(image.size, level);
    glTextureSubImage2D(rivers(), level, 0, 0, size.width, size.height, GL_RGBA, GL_SHORT, image.levels[level].data());
  }
  glTextureSubImage2D(lakes(), 0, 0, 0, image.lakeSize.width, image.lakeSize.height, GL_RED, GL_FLOAT,
                      image.lakeLevels.data());
  gl::check("store the rivers");
}

bool RiverMap::spans(const Grid& grid) const {
  return std::abs(grid.eastWest() - drawn_.eastWest()) + std::abs(grid.northSouth() - drawn_.northSouth()) <
         drawn_.cellWidth;
}

}  // namespace heightstack
