#include <fmt/core.h>
#include <gmock/gmock.h>

#include "app/io/inputs.hpp"
#include "app/io/source.hpp"
#include "tests/support/files.hpp"
#include "tests/support/reference.hpp"

namespace heightstack::test {
namespace {

using testing::HasSubstr;

class TilesTest : public testing::Test {
 protected:
  /// Cuts `whole` into tiles of `side`, the last ones smaller. `name` takes the column and the row.
  void cut(const std::string& name, int side, int shared, int first = 0) const {
    for (int top = 0, y = first; top < whole.size.height - shared; top += side - shared, ++y) {
      for (int left = 0, x = first; left < whole.size.width - shared; left += side - shared, ++x) {
        const Size size{std::min(side, whole.size.width - left), std::min(side, whole.size.height - top)};
        writePngFile(scratch / fmt::format(fmt::runtime(name), x, y), Image::of(size, 16, [&](int column, int row) {
                       return whole.samples[(top + row) * whole.size.width + left + column];
                     }));
      }
    }
  }

  std::vector<float> onlyLayer() {
    const Stack stack = stackOf({.paths = {scratch.path()}});
    EXPECT_EQ(stack.layers.size(), 1);
    plan = planSource(std::get<RasterSource>(stack.layers[0].content), {});
    return planesOf(*openSource(plan))[0];
  }

  Scratch scratch;
  Image whole = Image::rough({601, 530}, 16, 1);
  SourcePlan plan;
};

TEST_F(TilesTest, CountsSharedBordersOnce) {
  cut("land_x{}_y{}.png", 257, 1);
  EXPECT_TRUE(sameHeights(onlyLayer(), whole.channel(0)));
  EXPECT_EQ(plan.header.type, SampleType::u16);
}

TEST_F(TilesTest, JoinsTilesWithoutSharedBordersWhateverTheirNumbering) {
  cut("set/Land_Y{1:02}_X{0:02}.PNG", 30, 0, 1);
  EXPECT_TRUE(sameHeights(onlyLayer(), whole.channel(0)));
}

TEST_F(TilesTest, LeavesAVoidForAMissingTile) {
  cut("land_x{}_y{}.png", 257, 1);
  fs::remove(scratch / "land_x1_y1.png");
  const std::vector<float> heights = onlyLayer();
  EXPECT_EQ(std::ranges::count_if(heights, [](float height) { return std::isnan(height); }), 255 * 255);
  for (const char* rest : {"land_x1_y0.png", "land_x1_y2.png"}) fs::remove(scratch / rest);
  EXPECT_THAT(failureOf([&] { onlyLayer(); }), HasSubstr("no tile of x1"));
}

TEST_F(TilesTest, BringsTilesOfOtherDepthsAndRangesToOneScale) {
  writePngFile(scratch / "t_x0_y0.png", {{1, 1}, 16, 1, {100}});
  writePngFile(scratch / "t_x1_y0.png", {{1, 1}, 8, 1, {255}});
  writeText(scratch / "t_x0_y0.png.json", R"({"range": [0, 65535]})");
  writeText(scratch / "t_x1_y0.png.json", R"({"range": [7, 900]})");
  EXPECT_TRUE(sameHeights(onlyLayer(), std::vector{100.0f, 900.0f}, 1e-4));
}

TEST_F(TilesTest, RefusesATileOfTheWrongSize) {
  cut("land_x{}_y{}.png", 257, 1);
  writePngFile(scratch / "land_x0_y1.png", Image::rough({256, 257}, 16, 1));
  EXPECT_THAT(failureOf([&] { onlyLayer(); }), HasSubstr("land_x0_y1.png: its size differs"));
}

TEST_F(TilesTest, KeepsSetsAndTheirMasksApart) {
  for (const char* name : {"a_x{}_y{}.png", "b_x{}_y{}.png", "b_mask_x{}_y{}.png"}) cut(name, 400, 0);
  const Stack stack = stackOf({.paths = {scratch.path()}});
  ASSERT_EQ(stack.layers.size(), 2);
  EXPECT_EQ(stack.layers[1].name, "b");
  EXPECT_EQ(stack.layers[1].masks.at(0).file.value_or(RasterSource{}).tiles.size(), 4);
}

}  // namespace
}  // namespace heightstack::test
