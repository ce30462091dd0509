// A ground for filters and masks to work on, and slow formulas over it.
#pragma once

#include <fmt/core.h>

#include <cmath>

#include "tests/support/reference.hpp"
#include "tests/support/terrains.hpp"

namespace heightstack::test {

/// The ground's cells are 2 m from west to east, and 3 m from north to south.
class GroundTest : public StackTest {
 protected:
  static constexpr Size size{151, 90};
  using Formula = std::function<double(int column, int row)>;

  /// Returns hills with a cliff, rough in the east, with a hole of voids and a few lone ones.
  static double hills(int x, int y) {
    if (std::hypot(x - 40, y - 30) < 7 || (x * 31 + y * 17) % 499 == 0) return voidHeight;
    return 900 + 40 * std::sin(0.09 * x) * std::cos(0.13 * y) + (x + y > 120 ? 60 : 0) +
           (x > 100 ? (x * 7919 + y * y * 104729) % 23 : 0);
  }

  void SetUp() override {
    StackTest::SetUp();
    setGround(hills);
  }

  void setGround(const Formula& formula) {
    writeHeights(scratch / "ground.r32", size, formula);
    ground = mapOf(formula);
  }

  static std::vector<float> mapOf(const Formula& formula) {
    std::vector<float> values(size.cells());
    for (int i = 0; i < size.width * size.height; ++i)
      values[i] = static_cast<float>(formula(i % size.width, i / size.width));
    return values;
  }

  /// Returns a cell's value, or NaN off the grid.
  static double at(const std::vector<float>& values, int x, int y) {
    return Rect::of(size).holds({x, y, x + 1, y + 1}) ? values[y * size.width + x] : voidHeight;
  }

  static std::string overGround(const std::string& layers) {
    return fmt::format("size = [{}, {}]\nextent = [{}, {}]\n[[layer]]\nfile = 'ground.r32'\n[[layer]]\n{}", size.width,
                       size.height, 2 * (size.width - 1), 3 * (size.height - 1), layers);
  }

  /// Returns the Gaussian mean of the heights that there are, with a void wherever the ground has one.
  std::vector<float> blurred(double sigma) const {
    const auto meanAlong = [&](const std::vector<double>& values, int east, int south, double metres) {
      std::vector<double> sums(values.size());
      for (int offset = -size.width; offset <= size.width; ++offset) {
        const double weight = std::exp(-0.5 * std::pow(offset * metres / sigma, 2));
        const Rect cells = Rect::of(size).within(Rect::of(size).moved(-offset * east, -offset * south));
        for (int y = cells.top; y < cells.bottom && weight > 1e-9; ++y) {
          for (int x = cells.left; x < cells.right; ++x)
            sums[y * size.width + x] += weight * values[(y + offset * south) * size.width + x + offset * east];
        }
      }
      return sums;
    };
    std::vector<double> sums;
    std::vector<double> weights;
    for (const float height : ground) {
      sums.push_back(std::isnan(height) ? 0 : height);
      weights.push_back(std::isnan(height) ? 0 : 1);
    }
    sums = meanAlong(meanAlong(sums, 1, 0, 2), 0, 1, 3);
    weights = meanAlong(meanAlong(weights, 1, 0, 2), 0, 1, 3);
    return mapOf([&](int x, int y) {
      return std::isnan(at(ground, x, y)) ? voidHeight : sums[y * size.width + x] / weights[y * size.width + x];
    });
  }

  std::vector<float> ground;
};

}  // namespace heightstack::test
