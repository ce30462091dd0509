#include <algorithm>
#include <cmath>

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

class RenderTest : public ProcessorTest {
 protected:
  /// Of 4096 m along its long side.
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

INSTANTIATE_TEST_SUITE_P(On, RenderTest, testing::ValuesIn(everyDevice()), processorName);

}  // namespace
}  // namespace heightstack::test
