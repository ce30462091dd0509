#include "app/terrain/terrain.hpp"

#include <gmock/gmock.h>

#include "app/io/inputs.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/terrains.hpp"

namespace heightstack::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;

class TerrainTest : public ProcessorTest {
 protected:
  Stack stack() {
    inputs.stackDefaults.layout = layout();
    resources.device = GetParam().device;
    return stackOf(inputs);
  }
  ResidentTerrain load(Purpose purpose = Purpose::editing) { return {stack(), resources, purpose, progress}; }
  StreamedTerrain stream() { return {stack(), resources}; }

  std::vector<float> heights(Purpose purpose = Purpose::editing) {
    if (purpose == Purpose::heights) {
      StreamedTerrain terrain = stream();
      return heightsOf(terrain);
    }
    ResidentTerrain terrain = load(purpose);
    return heightsOf(terrain);
  }

  /// Writes a PNG, and gives what it means under the default range.
  ReferenceLayer addPng(const std::string& name, const Image& image) const {
    writePngFile(scratch / name, image);
    const auto white = static_cast<double>((1 << image.depth) - 1);
    ReferenceLayer layer{
        {.size = image.size, .samples = image.channel(0), .meaning = {static_cast<float>(512 / white)}}};
    if (image.channels == 2)
      layer.coverage = {.size = image.size, .samples = image.channel(1), .meaning = {static_cast<float>(1 / white)}};
    return layer;
  }

  Scratch scratch;
  Inputs inputs{.paths = {scratch.path()}};
  Resources resources;
  Progress progress;
};

TEST_P(TerrainTest, GivesTheSameBitsWholeAndInBands) {
  const Size size{2100, 1100};
  const Image fading = Image::of(size, 8, [](int x, int y) { return y < 600 ? 255 : x % 256; }, 2);
  const std::vector layers{addPng("1.png", Image::rough(size, 16, 1)), addPng("2.png", Image::rough(size, 8, 2)),
                           addPng("3.png", fading), addPng("4.png", Image::rough({300, 200}, 16, 4))};
  const std::vector<float> whole = heights(Purpose::editing);
  EXPECT_TRUE(sameHeights(whole, referenceHeights(size, layers), 1e-3));
  EXPECT_EQ(progress.fraction(), 1);

  StreamedTerrain banded = stream();
  EXPECT_TRUE(sameHeights(heightsOf(banded), whole));
  EXPECT_EQ(banded.heightsAt(7, 1000, progress).back(), whole[1000 * 2100 + 7]);
}

TEST_P(TerrainTest, FollowsVisibilityLimitAndLayoutOnOneGrid) {
  const Size size{40, 30};
  const std::vector layers{addPng("1.png", Image::rough(size, 8, 1)), addPng("2.png", Image::rough(size, 16, 2)),
                           addPng("3.png", Image::rough(size, 8, 3))};
  ResidentTerrain terrain = load();
  Stack stack = terrain.stack();
  stack.layers[0].visible = false;
  terrain.update(stack);
  EXPECT_TRUE(sameHeights(heightsOf(terrain), referenceHeights(size, std::span(layers).subspan(1))));
  stack.layerLimit = 2;
  stack.layout = layout() == Layout::table ? Layout::array : Layout::table;
  terrain.update(stack);
  reload(terrain);
  EXPECT_EQ(terrain.layout(), stack.layout);
  EXPECT_TRUE(sameHeights(heightsOf(terrain), referenceHeights(size, std::span(layers).subspan(1, 1))));
  stack.layers[1].visible = false;
  terrain.update(stack);
  EXPECT_TRUE(sameHeights(heightsOf(terrain), std::vector(size.cells(), 0.0f)));
}

TEST_P(TerrainTest, TakesItsGridFromTheLargestLayerEvenIfUnused) {
  addPng("1.png", Image::of({3, 20}, 8, [](int /*x*/, int /*y*/) { return 51; }));
  addPng("2.png", Image::rough({17, 9}, 8, 1));
  inputs.stackDefaults.layerLimit = 1;
  EXPECT_EQ(stream().grid(), (Grid{{17, 9}, 256, 256}));
  EXPECT_TRUE(sameHeights(heights(Purpose::heights), std::vector(17 * 9, 102.4f), 1e-4));
}

TEST_P(TerrainTest, TakesFloatsNearZeroToOneAsGreys) {
  writeRaw<float>(scratch / "t.r32", {0, 0.5, 1, 1.0625});
  EXPECT_THAT(heights(), ElementsAre(0, 256, 512, 544));
  writeText(scratch / "t.r32.json", "{}");
  EXPECT_THAT(heights(), ElementsAre(0, 0.5, 1, 1.0625));
  fs::remove(scratch / "t.r32.json");
  writeRaw<float>(scratch / "t.r32", {0, 0.5, 3e38, 1.25});
  EXPECT_TRUE(sameHeights(heights(), std::vector{0.0f, 0.5f, voidHeight, 1.25f}));
}

TEST_P(TerrainTest, TakesRangesFromOptionsThenSidecarsThenTheBase) {
  writeRaw<std::uint8_t>(scratch / "1.raw", {51});
  writeRaw<std::uint8_t>(scratch / "2.raw", {255});
  writeText(scratch / "1.raw.json", R"({"range": [100, 200]})");
  const auto near = [](float height) { return ElementsAre(FloatNear(height, 1e-3)); };
  EXPECT_THAT(heights(), near(120 + 512));
  inputs.layerDefaults.blend = Blend::max;
  EXPECT_THAT(heights(), near(200));
  inputs.layerDefaults.range = {0, 50};
  EXPECT_THAT(heights(), near(50));
  inputs.layerDefaults.blend = Blend::multiply;
  EXPECT_THAT(heights(), near(10));
}

TEST_P(TerrainTest, WeighsALayerByItsMaskAndTheMasksAlpha) {
  writeRaw<std::uint8_t>(scratch / "1.raw", {0});
  writeRaw<std::uint8_t>(scratch / "2.raw", {255});
  writePngFile(scratch / "2_mask.png", {{3, 1}, 8, 2, {255, 255, 51, 255, 255, 0}});
  inputs.stackDefaults.grid.size = {3, 1};
  EXPECT_TRUE(sameHeights(heights(), std::vector{512.0f, 102.4f, 0.0f}, 1e-3));
}

TEST_P(TerrainTest, DrawsWhatDoesNotFitItsMemoryOverTheSameGroundWithFewerCells) {
  addPng("big.png", Image::of({301, 301}, 16, [](int x, int y) { return 100 * x + 50 * y; }));
  const std::vector<float> whole = heights();
  resources.memory = 1 << 20;
  ResidentTerrain terrain = load();
  EXPECT_EQ(terrain.grid(), (Grid{{151, 151}, 4096.0 / 150, 4096.0 / 150}));
  EXPECT_NEAR(heightsOf(terrain)[151 * 40 + 70], whole[301 * 80 + 140], 1e-3);
  EXPECT_EQ(terrain.pinnedGrid().size, (Size{301, 301}));
  EXPECT_THAT(terrain.notes().at(0), AllOf(HasSubstr("reduced resolution"), HasSubstr("⟨memory⟩ allows 1.0 MiB")));
  EXPECT_TRUE(sameHeights(heights(Purpose::heights), whole));
}

TEST_P(TerrainTest, StopsWhenCancelled) {
  addPng("1.png", Image::rough({30, 30}, 16, 1));
  progress.cancel();
  EXPECT_THROW(load(), Cancelled);
}

INSTANTIATE_TEST_SUITE_P(On, TerrainTest, testing::ValuesIn(everyDevice()), processorName);

}  // namespace
}  // namespace heightstack::test
