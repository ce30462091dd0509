#include "app/raster/warp.hpp"

#include <numeric>

#include "app/io/open_raster.hpp"
#include "tests/support/files.hpp"
#include "tests/support/processors.hpp"
#include "tests/support/reference.hpp"

namespace heightstack::test {
namespace {

class WarpTest : public ProcessorTest {
 protected:
  std::vector<float> warp(const ReferencePlane& source, Size size, const std::function<Point(Point)>& map) const {
    writeRaw(scratch / "t.r32", source.samples);
    const auto mapping = [&](std::span<Point> points) { std::ranges::transform(points, points.begin(), map); };
    return planesOf(*warped(openRaster(scratch / "t.r32", {.rawSize = source.size}), size, mapping))[0];
  }

  static ReferencePlane holed(Size size) {
    ReferencePlane plane = ReferencePlane::random(size, SampleType::f32, 1);
    plane.meaning = {};
    for (std::size_t i = 3; i < plane.samples.size(); i += 37) plane.samples[i] = voidHeight;
    return plane;
  }

  Scratch scratch;
};

TEST_P(WarpTest, EnlargesAsTheKernelsReferenceDoes) {
  const ReferencePlane source = holed({41, 60});
  const auto cornerOnCorner = [](Point p) { return Point{(p.x - 0.5) / 4 + 0.5, (p.y - 0.5) / 4 + 0.5}; };
  EXPECT_TRUE(sameHeights(warp(source, {161, 237}, cornerOnCorner),
                          referenceHeights({161, 237}, std::vector{ReferenceLayer{source}}), 0.05));
}

TEST_P(WarpTest, ShrinkingKeepsTheVolume) {
  const ReferencePlane source = ReferencePlane::random({1000, 2500}, SampleType::f32, 1);
  const std::vector<float> small =
      warp(source, {300, 130}, [](Point p) { return Point{p.x * 1000 / 300, p.y * 2500 / 130}; });
  const auto mean = [](const std::vector<float>& values) {
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
  };
  EXPECT_NEAR(mean(small) / mean(source.samples), 1, 1e-6);
}

TEST_P(WarpTest, AveragesOnlyHeightsAndMakesAVoidOfWhatIsMostlyVoid) {
  const float none = voidHeight;
  const ReferencePlane source{{6, 2}, SampleType::f32, {10, 20, 10, none, none, none, 30, 40, 30, none, 7, none}};
  EXPECT_TRUE(sameHeights(warp(source, {4, 1}, [](Point p) { return Point{2 * p.x, 2 * p.y}; }),
                          std::vector{25.0f, 20.0f, none, none}));
}

TEST_P(WarpTest, TurnsByRightAnglesExactly) {
  const ReferencePlane source = holed({700, 900});
  std::vector<float> upsideDown(source.samples.rbegin(), source.samples.rend());
  EXPECT_TRUE(sameHeights(warp(source, {700, 900}, [](Point p) { return Point{700 - p.x, 900 - p.y}; }), upsideDown));
}

TEST_P(WarpTest, FollowsAMappingThatBendsOrEnds) {
  ReferencePlane ramp{{300, 3000}};
  for (int i = 0; i < 300 * 3000; ++i)
    ramp.samples.push_back(static_cast<float>(i % 300) + std::floor(static_cast<float>(i) / 300));
  const auto bent = [](Point p) {
    return p.x > 150 ? Point{NAN, NAN} : Point{40 + p.x + 2 * std::sin(p.y / 20), 5 + p.y + p.x / 3};
  };
  const std::vector<float> heights = warp(ramp, {200, 2800}, bent);
  std::vector<float> expected;
  for (int y = 0; y < 2800; ++y) {
    for (int x = 0; x < 200; ++x)
      expected.push_back(x < 150 ? static_cast<float>(bent({x + 0.5, y + 0.5}).x + bent({x + 0.5, y + 0.5}).y - 1)
                                 : voidHeight);
  }
  EXPECT_TRUE(sameHeights(heights, expected, 0.02));
}

INSTANTIATE_TEST_SUITE_P(On, WarpTest, testing::ValuesIn(everyInstructionSet()), processorName);

}  // namespace
}  // namespace heightstack::test
