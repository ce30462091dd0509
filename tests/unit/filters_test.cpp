// Each filter beside its formula.
#include <gmock/gmock.h>

#include <algorithm>

#include "tests/support/ground.hpp"

namespace heightstack::test {
namespace {

class FiltersTest : public GroundTest {
 protected:
  std::vector<float> filtered(const std::string& settings) const {
    return build(overGround("filter = { " + settings + " }"));
  }

  /// Blurs some cells of a whole grid of heights, whose cells are a metre wide.
  static std::vector<float> blurredPart(Backend& on, Size grid, const std::vector<float>& heights, double sigma,
                                        Rect cells) {
    const auto source = Buffer<float>::uploaded(on, heights);
    const Buffer<float> target(on, cells.size().cells());
    const Rect whole = Rect::of(grid);
    MapPool pool(on);
    runOperator(Blur{sigma},
                {{grid},
                 nullptr,
                 {Field<const float>::over(whole, source.data()), whole},
                 {Field<float>::over(cells, target.data()), cells}},
                pool);
    return target.downloaded();
  }

  static std::vector<float> valuesOver(Rect cells, const Formula& formula) {
    std::vector<float> values;
    for (int y = cells.top; y < cells.bottom; ++y) {
      for (int x = cells.left; x < cells.right; ++x) values.push_back(static_cast<float>(formula(x, y)));
    }
    return values;
  }

  static double rootMeanSquare(const std::vector<float>& a, const std::vector<float>& b) {
    double sum = 0;
    for (std::size_t i = 0; i < a.size(); ++i) sum += std::pow(a[i] - b[i], 2);
    return std::sqrt(sum / static_cast<double>(a.size()));
  }
};

TEST_P(FiltersTest, BlurIsAGaussianMeanOfTheHeightsThatThereAre) {
  // The relief is 160 m, and the limit a hundredth of it.
  for (const double radius : {0.7, 2.0, 4.3, 4.5, 6.7, 12.0, 19.9, 20.1, 29.0, 70.0, 400.0, 900.0, 1e9})
    EXPECT_TRUE(sameHeights(filtered(fmt::format("type = 'blur', radius = {}", radius)), blurred(radius), 0.5))
        << radius;
  EXPECT_TRUE(sameHeights(filtered("type = 'blur', radius = 0"), ground));
}

TEST_P(FiltersTest, BlurDampsAWaveAsAGaussianDoesAtAnyRadius) {
  for (const double sigma : {1.0, 2.1, 3.0, 5.0, 7.0, 40.0, 300.0, 1000.0}) {
    const int margin = static_cast<int>(5 * sigma) + 3;
    const int length = 3 * margin + 200;
    const int breadth = sigma < 10 ? length : 1;
    for (const bool runsEast : {true, false}) {
      const Size grid = runsEast ? Size{length, breadth} : Size{breadth, length};
      const auto wave = [&](double height) {
        return [=](int x, int y) { return 900 + height * std::sin((runsEast ? x : y) / sigma); };
      };
      const int across = breadth > 1 ? margin : 0;
      const Rect inside = runsEast ? Rect{margin, across, length - margin, breadth - across}
                                   : Rect{across, margin, breadth - across, length - margin};
      // The relief is 100 m, and the limit half a hundredth of it.
      EXPECT_TRUE(sameHeights(blurredPart(backend(), grid, valuesOver(Rect::of(grid), wave(50)), sigma, inside),
                              valuesOver(inside, wave(50 * std::exp(-0.5))), 0.5))
          << sigma << (runsEast ? " east" : " south");
    }
  }
}

TEST_P(FiltersTest, BlurGivesACellTheSameBitsWhateverIsAskedForAndWhereverItRuns) {
  constexpr Size grid{700, 300};
  // One rectangle has no void or edge in reach, though its cells share tiles with both when all cells are asked for.
  constexpr Rect clear{67, 45, 233, 101};
  const std::vector<float> heights = valuesOver(Rect::of(grid), [](int x, int y) {
    return x == 270 && y % 60 == 0 ? voidHeight : 900 + 0.37f * static_cast<float>((x * 79 + y * y * 31) % 101);
  });
  for (const double sigma : {0.6, 2.1, 2.5, 3.5, 5.0, 8.0, 300.0}) {
    const std::vector<float> whole = blurredPart(cpuBackend(), grid, heights, sigma, Rect::of(grid));
    for (const Rect part : {Rect::of(grid), clear, Rect{271, 59, 274, 62}, Rect{699, 0, 700, 300}}) {
      EXPECT_TRUE(sameHeights(blurredPart(backend(), grid, heights, sigma, part),
                              valuesOver(part, [&](int x, int y) { return whole[y * grid.width + x]; })))
          << sigma << " from column " << part.left;
    }
  }
}

TEST_P(FiltersTest, SharpenAddsWhatBlurTakesAway) {
  const std::vector<float> mean = filtered("type = 'blur', radius = 9");
  EXPECT_TRUE(sameHeights(
      filtered("type = 'sharpen', radius = 9, amount = 1.5"),
      mapOf([&](int x, int y) { return at(ground, x, y) + 1.5 * (at(ground, x, y) - at(mean, x, y)); }), 1e-3));
}

TEST_P(FiltersTest, TerraceHasLevelTreadsAtMultiplesOfItsStep) {
  const auto terraced = [&](int x, int y) {
    const double steps = at(ground, x, y) / 16;
    const double t = std::clamp((steps - std::floor(steps) - 0.3) / 0.4, 0.0, 1.0);
    // A cubic whose ends rise 0.4 m in a metre, over 0.4 of the step.
    return 16 * (std::floor(steps) + t * t * (3 - 2 * t) + 0.16 * t * (1 - t) * (1 - 2 * t));
  };
  EXPECT_TRUE(sameHeights(filtered("type = 'terrace', step = 16, sharpness = 0.6"), mapOf(terraced), 1e-3));
  EXPECT_TRUE(sameHeights(filtered("type = 'terrace', step = 16, sharpness = 1"),
                          mapOf([&](int x, int y) { return 16 * std::round(at(ground, x, y) / 16); })));
  EXPECT_TRUE(sameHeights(filtered("type = 'terrace', step = 16, sharpness = 0"), ground, 1e-3));
}

TEST_P(FiltersTest, CurvePassesThroughItsPointsAndNeverTurnsBackBetweenThem) {
  setGround([](int x, int /*y*/) { return 2 * x; });
  const std::vector<float> heights =
      filtered("type = 'curve', points = [[200, 90], [20, 0], [100, 10], [120, 90], [260, 150]]");
  for (const auto& [in, out] : {std::pair(20, 0.0), {100, 10}, {120, 90}, {160, 90}, {260, 150}, {4, -2}, {300, 190}})
    EXPECT_NEAR(heights[in / 2], out, 1e-4) << in;
  EXPECT_TRUE(std::is_sorted(heights.begin(), heights.begin() + size.width));
  EXPECT_GT(heights[30], 0);
  EXPECT_LT(heights[30], 5) << "it bends, where straight lines would give 5";
}

TEST_P(FiltersTest, DespikeTakesTheMedianOfTheHeightsAroundACellThatIsFarFromIt) {
  const auto despiked = [&](int x, int y) {
    std::vector<double> around(9);
    for (int n = 0; n < 9; ++n) around[n] = at(ground, x + n % 3 - 1, y + n / 3 - 1);
    std::erase_if(around, [](double height) { return std::isnan(height); });
    std::ranges::sort(around);
    const double median = around.empty() ? 0 : (around[around.size() / 2] + around[(around.size() - 1) / 2]) / 2;
    return std::abs(at(ground, x, y) - median) > 4.01 ? median : at(ground, x, y);
  };
  const std::vector<float> heights = filtered("type = 'despike', threshold = 4.01");
  EXPECT_TRUE(sameHeights(heights, mapOf(despiked), 1e-4));
  EXPECT_FALSE(sameHeights(heights, ground, 4));
}

TEST_P(FiltersTest, DebandFindsTheStepAndBringsSmoothGroundBackWithinHalfOfIt) {
  const auto smooth = [](int x, int y) { return 500 + 9 * std::sin(0.03 * x) + 5 * std::cos(0.04 * y); };
  setGround([&](int x, int y) { return 2 * std::round(smooth(x, y) / 2); });
  const std::vector<float> heights = filtered("type = 'deband'");
  EXPECT_TRUE(sameHeights(heights, filtered("type = 'deband', step = 2")));
  EXPECT_TRUE(sameHeights(heights, ground, 1));
  EXPECT_LT(rootMeanSquare(heights, mapOf(smooth)), rootMeanSquare(ground, mapOf(smooth)) / 3);

  std::string enlarged = overGround("filter = 'deband'");
  StreamedTerrain terrain = streamed(stackFrom(enlarged.replace(0, enlarged.find('\n'), "size = [377, 200]")));
  heightsOf(terrain);
  EXPECT_THAT(terrain.notes(), testing::Contains(testing::HasSubstr("step 2 m")));

  setGround([](int x, int /*y*/) { return 150 * std::floor(x / 30.0); });
  EXPECT_TRUE(sameHeights(filtered("type = 'deband'"), ground)) << "a few plateaus";
  setGround([](int x, int y) { return std::sqrt(std::floor(x / 2.0) * 7.3 + std::floor(y / 2.0) * 977.1); });
  EXPECT_TRUE(sameHeights(filtered("type = 'deband'"), ground)) << "ground with no steps";
}

TEST_P(FiltersTest, WarpMovesTheGroundByNoMoreThanItsAmount) {
  // On a ramp, a height tells where it came from.
  const std::string warp = "type = 'warp', amount = 12, wavelength = 70";
  setGround([](int x, int /*y*/) { return 2 * x; });
  const std::vector<float> east = filtered(warp);
  EXPECT_FALSE(sameHeights(filtered(warp + ", seed = 1"), east, 3));
  setGround([](int /*x*/, int y) { return 3 * y; });
  const std::vector<float> south = filtered(warp);
  const std::vector<float> moves =
      mapOf([&](int x, int y) { return std::hypot(at(east, x, y) - 2 * x, at(south, x, y) - 3 * y); });
  EXPECT_THAT(std::ranges::max(moves), testing::AllOf(testing::Gt(9), testing::Le(12.01)));

  const auto wave = [](double x, double y) { return 100 + 20 * std::sin(x / 30) * std::cos(y / 40); };
  setGround([&](int x, int y) { return wave(2 * x, 3 * y); });
  EXPECT_TRUE(
      sameHeights(filtered(warp), mapOf([&](int x, int y) { return wave(at(east, x, y), at(south, x, y)); }), 0.1));
}

TEST_P(FiltersTest, TileableMakesOppositeEdgesAgreeAndLeavesTheMiddle) {
  setGround([](int x, int y) { return 0.3 * x + 20 * std::sin(0.11 * x + 0.2 * y) + 0.01 * y * y; });
  const std::vector<float> h = filtered("type = 'tileable', width = 45");
  const auto [right, bottom] = std::pair(size.width - 1, size.height - 1);
  for (int y = 0; y <= bottom; ++y) {
    ASSERT_EQ(at(h, 0, y), at(h, right, y));
    ASSERT_NEAR(at(h, 1, y) - at(h, 0, y), at(h, right, y) - at(h, right - 1, y), 1e-4);
  }
  for (int x = 0; x <= right; ++x) {
    ASSERT_EQ(at(h, x, 0), at(h, x, bottom));
    ASSERT_NEAR(at(h, x, 1) - at(h, x, 0), at(h, x, bottom) - at(h, x, bottom - 1), 1e-4);
  }
  const auto isInside = [&](int x, int y) { return std::min({2 * x, 2 * (right - x), 3 * y, 3 * (bottom - y)}) >= 45; };
  EXPECT_TRUE(sameHeights(h, mapOf([&](int x, int y) { return at(isInside(x, y) ? ground : h, x, y); })));
}

TEST_P(FiltersTest, FillVoidsFillsAsExportsDo) {
  const SpillableRaster filled(Rect::of(size), SampleType::f32, nullptr);
  std::ranges::copy(ground, filled.bufferFor(filled.cells()).rows.row<float>(0));
  fillVoids(filled);
  EXPECT_TRUE(sameHeights(filtered("type = 'fill-voids'"),
                          std::span(filled.read(filled.cells()).rows.row<float>(0), ground.size())));
}

TEST_P(FiltersTest, OpacityAndPlaceWeighAFilterAsAnyLayer) {
  const std::vector<float> mean = filtered("type = 'blur', radius = 9");
  const auto expected = [&](int x, int y) {
    const bool isOn = std::abs(2 * x - 200) <= 30 && std::abs(3 * (size.height - 1 - y) - 120) <= 30;
    return std::lerp(at(ground, x, y), at(mean, x, y), isOn ? 0.25 : 0);
  };
  EXPECT_TRUE(sameHeights(
      build(overGround(
          "filter = { type = 'blur', radius = 9 }\nopacity = 0.25\nplace = { x = 200, y = 120, width = 60 }")),
      mapOf(expected), 1e-3));
}

INSTANTIATE_TEST_SUITE_P(On, FiltersTest, testing::ValuesIn(everyProcessor()), processorName);

}  // namespace
}  // namespace heightstack::test
