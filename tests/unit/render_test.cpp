#include <algorithm>
#include <cmath>
#include <numeric>

#include "app/io/inputs.hpp"
#include "app/render/headless_context.hpp"
#include "app/render/vertex_buffer.hpp"
#include "app/terrain/resident_terrain.hpp"
#include "app/terrain/terrain.hpp"
#include "tests/support/files.hpp"
#include "tests/support/processors.hpp"
#include "tests/support/reference.hpp"

namespace heightstack::test {
namespace {

/// Returns the most by which the mesh of a stride misses a height of a leaf.
double referenceError(Field<const float> heights, Rect leaf, int stride) {
  double worst = 0;
  for (int y = leaf.top; y < leaf.bottom; ++y) {
    for (int x = leaf.left; x < leaf.right; ++x) {
      const int left = x / stride * stride;
      const int top = y / stride * stride;
      const int right = std::min(left + stride, leaf.right - 1);
      const int bottom = std::min(top + stride, leaf.bottom - 1);
      const double east = (x - left) / std::max(right - left + 0.0, 1.0);
      const double south = (y - top) / std::max(bottom - top + 0.0, 1.0);
      const double corner = east > south ? *heights.at(right, top) : *heights.at(left, bottom);
      const double meshed = (1 - std::max(east, south)) * *heights.at(left, top) + std::abs(east - south) * corner +
                            std::min(east, south) * *heights.at(right, bottom);
      worst = std::max(worst, std::abs(meshed - *heights.at(x, y)));
    }
  }
  return worst;
}

/// Returns the first channel of the texels of a level that cover the grid.
std::vector<float> texelsOf(const Pyramid& map, Size grid, int level) {
  const Size size = blocksOf(Rect::of(grid), 1 << level).size();
  std::vector<float> texels(size.cells());
  glMemoryBarrier(GL_TEXTURE_UPDATE_BARRIER_BIT);
  glGetTextureSubImage(map.name(), level, 0, 0, 0, size.width, size.height, 1, GL_RED, GL_FLOAT,
                       static_cast<GLsizei>(texels.size() * sizeof(float)), texels.data());
  gl::check("read a map");
  return texels;
}

float bumpyHeight(int x, int y) { return 40 * std::sin(0.05f * x) * std::cos(0.11f * y) + (x * 7 + y * y) % 5; }

class RenderTest : public ProcessorTest {
 protected:
  /// Returns a terrain of one layer, and appends its samples to `heights`.
  ResidentTerrain terrainOf(Size size, const std::function<float(int, int)>& heightAt) {
    for (int y = 0; y < size.height; ++y) {
      for (int x = 0; x < size.width; ++x) heights.push_back(heightAt(x, y));
    }
    writeRaw(scratch / "t.r32", heights);
    const Inputs inputs{
        .paths = {scratch.path()}, .layerDefaults = {.hints = {size}}, .stackDefaults = {.layout = layout()}};
    Progress progress;
    return {stackOf(inputs), {GetParam().device}, Purpose::editing, progress};
  }

  void expectVertices(const VertexBuffer& buffer) const {
    for (std::size_t i = 0; i < buffer.chunks().size(); ++i) {
      const Rect rect = buffer.chunks()[i].rect;
      std::vector<std::array<float, 6>> vertices(rect.size().cells());
      glGetNamedBufferSubData(buffer.bufferOf(i), 0, static_cast<GLsizeiptr>(vertices.size() * sizeof(float6)),
                              vertices.data());
      for (std::size_t n = 0; n < vertices.size(); ++n) {
        const int width = rect.size().width;
        const float6 expected = referenceVertex(buffer.grid(), heights, rect.left + static_cast<int>(n % width),
                                                rect.top + static_cast<int>(n / width));
        ASSERT_TRUE(sameHeights(vertices[n], std::bit_cast<std::array<float, 6>>(expected), 1e-3))
            << "chunk " << i << ", vertex " << n;
      }
    }
  }

  void expectLeafErrors(const Relief& relief, Size size) const {
    const auto field = Field<const float>::over(Rect::of(size), heights.data());
    constexpr int side = Relief::leafCells;
    for (int y = 0; y < relief.nodeCount(0).height; ++y) {
      for (int x = 0; x < relief.nodeCount(0).width; ++x) {
        const Rect leaf = Rect{0, 0, side + 1, side + 1}.moved(x * side, y * side).within(Rect::of(size));
        for (int level = 0; level < Relief::levels; ++level) {
          ASSERT_NEAR(relief.node(0, x, y).errors[level], referenceError(field, leaf, 2 << level), 1e-3)
              << "leaf " << x << ", " << y << ", level " << level;
        }
      }
    }
  }

  Scratch scratch;
  std::vector<float> heights;
  HeadlessContext context;
};

TEST_P(RenderTest, FillsEveryChunkByEitherRoute) {
  for (const Size size : {Size{4100, 5}, {5, 2050}}) {
    heights.clear();
    ResidentTerrain terrain = terrainOf(size, [](int x, int y) { return 10 * std::sin(0.1f * x) + 3 * y; });
    for (const VertexBuffer::Route route : {VertexBuffer::Route::interop, VertexBuffer::Route::copy}) {
      VertexBuffer buffer(terrain.composite(), route);
      buffer.rebuild(terrain.composite());
      EXPECT_EQ(buffer.route(), GetParam().device == Device::cuda ? route : VertexBuffer::Route::copy)
          << buffer.copyReason();
      EXPECT_EQ(buffer.chunks().size(), size.width > 5 ? 3 : 2);
      EXPECT_EQ(buffer.heights().high, std::ranges::max(heights));
      expectVertices(buffer);
    }
  }
}

TEST_P(RenderTest, RebuildsOnlyWhatWasInvalidated) {
  const Size size{2100, 300};
  ResidentTerrain after = terrainOf(size, [](int, int) { return 70; });
  heights.clear();
  ResidentTerrain before = terrainOf(size, [](int, int) { return 20; });
  const Rect edited{2000, 10, 2060, 290};
  for (const VertexBuffer::Route route : {VertexBuffer::Route::interop, VertexBuffer::Route::copy}) {
    VertexBuffer buffer(before.composite(), route);
    buffer.rebuild(before.composite());
    buffer.invalidate(edited);
    buffer.rebuild(after.composite());
    EXPECT_EQ(buffer.heights().high, 70);
    for (std::size_t i = 0; i < buffer.chunks().size(); ++i) {
      const Rect rect = buffer.chunks()[i].rect;
      std::vector<float6> vertices(rect.size().cells());
      glGetNamedBufferSubData(buffer.bufferOf(i), 0, static_cast<GLsizeiptr>(vertices.size() * sizeof(float6)),
                              vertices.data());
      for (int y = rect.top; y < rect.bottom; ++y) {
        for (int x = rect.left; x < rect.right; ++x) {
          const bool inside = x >= edited.left && x < edited.right && y >= edited.top && y < edited.bottom;
          ASSERT_EQ(Field<float6>::over(rect, vertices.data()).at(x, y)->pos.z, inside ? 70 : 20) << x << ", " << y;
        }
      }
    }
    buffer.invalidate(edited);
    buffer.rebuild(before.composite());
    EXPECT_EQ(buffer.heights().high, 20) << "the range shrinks again";
  }
}

TEST_P(RenderTest, MeasuresLeavesWhetherOrNotTheHeightMapHoldsEveryCell) {
  for (const Size size : {Size{2150, 140}, {gl::limit(GL_MAX_TEXTURE_SIZE) + 30, 12}}) {
    heights.clear();
    ResidentTerrain terrain = terrainOf(size, bumpyHeight);
    VertexBuffer buffer(terrain.composite());
    buffer.rebuild(terrain.composite());
    EXPECT_EQ(buffer.relief().heightMap().step(), size.height == 12 ? 2 : 1);
    EXPECT_EQ(buffer.heights().low, std::ranges::min(heights));
    EXPECT_NEAR(buffer.relief().meanHeight(), std::accumulate(heights.begin(), heights.end(), 0.0) / size.cells(),
                1e-3);
    expectLeafErrors(buffer.relief(), size);
  }
}

TEST_P(RenderTest, SeveralEditsAtOnceGiveTheMapsOfAFreshBuild) {
  const Size size{2150, 140};
  ResidentTerrain before = terrainOf(size, bumpyHeight);
  // The edits of the first pair are close, and have their mipmaps made together. Those of the second are far apart.
  for (const auto& edits : {std::array{Rect{1990, 20, 2100, 64}, Rect{2000, 70, 2120, 128}},
                            {Rect{5, 5, 64, 30}, Rect{2040, 99, 2140, 130}}}) {
    heights.clear();
    ResidentTerrain after = terrainOf(size, [&](int x, int y) {
      const Rect cell{x, y, x + 1, y + 1};
      return bumpyHeight(x, y) + (edits[0].meets(cell) || edits[1].meets(cell) ? 25.0f : 0.0f);
    });
    VertexBuffer edited(before.composite());
    edited.rebuild(before.composite());
    for (const Rect edit : edits) edited.invalidate(edit.grown(1));
    edited.rebuild(after.composite());
    expectLeafErrors(edited.relief(), size);

    VertexBuffer fresh(after.composite());
    fresh.rebuild(after.composite());
    for (const int level : {0, 1, 6}) {
      for (const auto map : {&Relief::heightMap, &Relief::slopeMap}) {
        EXPECT_TRUE(texelsOf((edited.relief().*map)(), size, level) == texelsOf((fresh.relief().*map)(), size, level))
            << "level " << level;
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(On, RenderTest, testing::ValuesIn(everyDevice()), processorName);

}  // namespace
}  // namespace heightstack::test
