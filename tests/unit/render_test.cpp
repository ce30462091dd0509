#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>

#include "app/io/inputs.hpp"
#include "app/render/headless_context.hpp"
#include "app/render/renderer.hpp"
#include "tests/support/files.hpp"
#include "tests/support/processors.hpp"
#include "tests/support/reference.hpp"

namespace heightstack::test {
namespace {

class RenderTest : public ProcessorTest {
 protected:
  /// Of 4096 m along its long side.
  Terrain terrainOf(Size size, const std::function<float(int, int)>& heightAt) {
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

  /// The colour that a picture has where a point of the world lies.
  static glm::ivec3 colourAt(const Picture& picture, const Shot& shot, glm::dvec3 point) {
    const glm::dvec4 clip = shot.camera.worldToClip(shot.size) * glm::dvec4(point, 1);
    const std::uint8_t* pixel = picture.pixel(static_cast<int>((0.5 + 0.5 * clip.x / clip.w) * shot.size.width),
                                              static_cast<int>((0.5 - 0.5 * clip.y / clip.w) * shot.size.height));
    return {pixel[0], pixel[1], pixel[2]};
  }

  Scratch scratch;
  std::vector<float> heights;
  HeadlessContext context;
};

TEST_P(RenderTest, FillsEveryChunkByEitherRoute) {
  for (const Size size : {Size{4100, 5}, {5, 2050}}) {
    heights.clear();
    const Terrain terrain = terrainOf(size, [](int x, int y) { return 10 * std::sin(0.1f * x) + 3 * y; });
    for (const VertexBuffer::Route route : {VertexBuffer::Route::interop, VertexBuffer::Route::copy}) {
      VertexBuffer buffer(terrain, route);
      buffer.rebuild(terrain);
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
  const Terrain after = terrainOf(size, [](int, int) { return 70; });
  heights.clear();
  const Terrain before = terrainOf(size, [](int, int) { return 20; });
  const Rect edited{2000, 10, 2060, 290};
  for (const VertexBuffer::Route route : {VertexBuffer::Route::interop, VertexBuffer::Route::copy}) {
    VertexBuffer buffer(before, route);
    buffer.rebuild(before);
    buffer.invalidate(edited);
    buffer.rebuild(after);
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
    buffer.rebuild(before);
    EXPECT_EQ(buffer.heights().high, 20) << "the range shrinks again";
  }
}

TEST_P(RenderTest, ShowsNorthUpAPeakLitFromTheSunAndAVoidAsAHole) {
  const Terrain terrain = terrainOf({129, 129}, [](int x, int y) {
    if (x > 90 && x < 110 && y > 90 && y < 110) return voidHeight;
    return std::max(0.0f, 300 - 12 * std::hypot(x - 32.0f, y - 32.0f));
  });
  VertexBuffer vertices(terrain);
  vertices.rebuild(terrain);
  const Shot shot = Shot::framing(vertices, {.camera = {180, 90}, .sun = {270, 30}}, {400, 400});
  Renderer renderer;
  renderer.draw(nullptr, shot);
  const Picture sky = renderer.download();
  renderer.draw(&vertices, shot);
  const Picture picture = renderer.download();

  // The peak is in the north-west, and so in the picture's upper left, and it is the only snow.
  const auto [darkest, brightest] = std::minmax_element(picture.pixel(0, 0), picture.pixel(0, 400));
  const auto pixel = static_cast<int>(brightest - picture.pixel(0, 0)) / Picture::channels;
  EXPECT_NEAR(pixel % 400, 100, 20);
  EXPECT_NEAR(pixel / 400.0, 100, 20);
  EXPECT_GT(colourAt(picture, shot, {1024 - 400, 3072, 150}).g,
            colourAt(picture, shot, {1024 + 400, 3072, 150}).g + 20);
  EXPECT_EQ(colourAt(picture, shot, {3200, 896, 0}), colourAt(sky, shot, {3200, 896, 0}));
  const glm::ivec3 meadow = colourAt(picture, shot, {896, 896, 0});
  EXPECT_GT(meadow.g, meadow.b + 20);
}

INSTANTIATE_TEST_SUITE_P(On, RenderTest, testing::ValuesIn(everyDevice()), processorName);

TEST(CameraTest, FramesTheWholeBoxTightly) {
  const Bounds box{{0, 0, 100}, {4000, 1000, 900}};
  for (const Direction direction : {Direction{155, 30}, {0, 90}, {270, 1}}) {
    const glm::dmat4 toClip = OrbitCamera::framing(box, direction, {1600, 900}).worldToClip({1600, 900});
    double reach = 0;
    for (int corner = 0; corner < 8; ++corner) {
      const glm::dvec4 clip = toClip * glm::dvec4(corner % 2 * 4000, corner / 2 % 2 * 1000, corner < 4 ? 100 : 900, 1);
      reach = std::max({reach, std::abs(clip.x / clip.w), std::abs(clip.y / clip.w)});
    }
    EXPECT_NEAR(reach, 0.95, 0.05);
  }
}

}  // namespace
}  // namespace heightstack::test
