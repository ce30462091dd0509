#include "app/render/river_map.hpp"

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>
#include <span>

#include "app/render/inland_water.hpp"

namespace heightstack {
namespace {

constexpr int mostRoutedSide = 1500;
constexpr int riverLevels = 5;
/// A level knows of a reach up to this many of its texels from the bank.
constexpr float bankMargin = 2.5f;

/// A river's width goes with the square root of its catchment, as in nature, though these are several times as wide.
float halfWidthOf(double flow, const Grid& grid) {
  return static_cast<float>(std::min(0.0025 * std::sqrt(flow / (grid.cellWidth * grid.cellHeight)), 4.0));
}

/// Adds the reaches of a level, which has one from the last node in each of its texels. `scale` is its texels to a
/// cell.
void addReaches(const InlandWater& water, float scale, std::vector<RiverImage::Reach>& reaches) {
  const std::vector<RiverNode>& nodes = water.rivers;
  const auto texelOf = [&](int node) { return glm::ivec2(nodes[node].cell * scale); };
  const auto isKept = [&](int node) {
    return scale == 1 || nodes[node].next == RiverNode::none || texelOf(nodes[node].next) != texelOf(node);
  };
  const std::size_t first = reaches.size();
  std::vector<std::int32_t> reachFrom(nodes.size(), -1);
  for (int node = 0; node < std::ssize(nodes); ++node) {
    int next = nodes[node].next;
    if (next == RiverNode::none || !isKept(node)) continue;
    while (!isKept(next)) next = nodes[next].next;
    reachFrom[node] = static_cast<std::int32_t>(reaches.size());
    reaches.push_back(
        {nodes[node].cell + 0.5f, nodes[next].cell + 0.5f, halfWidthOf(nodes[node].flow, water.grid), next});
  }
  for (RiverImage::Reach& reach : std::span(reaches).subspan(first)) reach.next = reachFrom[reach.next];
}

/// Returns, for each texel of a level, which of the reaches from `first` on has the nearest bank.
std::vector<std::int32_t> nearestReaches(std::span<const RiverImage::Reach> reaches, std::size_t first, float scale,
                                         Size size) {
  std::vector<std::int32_t> nearest(size.cells(), -1);
  std::vector<float> distances(size.cells(), bankMargin);
  for (std::size_t index = first; index < reaches.size(); ++index) {
    const glm::vec2 start = reaches[index].from * scale - 0.5f;
    const glm::vec2 run = (reaches[index].to - reaches[index].from) * scale;
    const glm::vec2 along = run / std::max(glm::dot(run, run), 1e-9f);
    const float halfWidth = reaches[index].halfWidth * scale;
    const glm::ivec2 low = glm::ceil(glm::min(start, start + run) - halfWidth - bankMargin);
    const glm::ivec2 high = glm::floor(glm::max(start, start + run) + halfWidth + bankMargin);
    const Rect near = Rect{low.x, low.y, high.x + 1, high.y + 1}.within(Rect::of(size));
    for (int y = near.top; y < near.bottom; ++y) {
      for (int x = near.left; x < near.right; ++x) {
        const glm::vec2 offset = glm::vec2(x, y) - start;
        const float distance = glm::distance(offset, run * std::clamp(glm::dot(offset, along), 0.0f, 1.0f)) - halfWidth;
        const int texel = y * size.width + x;
        if (distance >= distances[texel]) continue;
        distances[texel] = distance;
        nearest[texel] = static_cast<std::int32_t>(index);
      }
    }
  }
  return nearest;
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
    const float scale = std::ldexp(1.0f, -level);
    const std::size_t first = image.reaches.size();
    addReaches(water, scale, image.reaches);
    image.levels.push_back(nearestReaches(image.reaches, first, scale, halved(image.size, level)));
  }
  return image;
}

RiverMap::RiverMap(const RiverImage& image)
    : drawn_(image.drawn),
      placing_(image.placing),
      leastHalfWidth_(image.leastHalfWidth),
      reaches_(gl::makeBuffer(0, GL_STATIC_DRAW)),
      rivers_(gl::makeTexture(image.size, GL_R32I, riverLevels)),
      lakes_(gl::makeTexture(image.lakeSize, GL_R32F)) {
  gl::refill<RiverImage::Reach>(reaches_, image.reaches);
  for (int level = 0; level < riverLevels; ++level) {
    const Size size = halved(image.size, level);
    glTextureSubImage2D(rivers(), level, 0, 0, size.width, size.height, GL_RED_INTEGER, GL_INT,
                        image.levels[level].data());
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
