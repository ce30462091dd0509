#include "app/mesh/seams.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <ranges>

namespace heightstack {
namespace {

struct Deviation {
  int index = 0;
  double error = 0;
};

/// Finds the height that lies farthest from the line between two others. Ties go to the middle, which keeps the halves
/// even.
Deviation greatestDeviation(const std::vector<double>& profile, int first, int last) {
  const int length = last - first;
  const double rise = profile[last] - profile[first];
  Deviation greatest{first, 0};
  for (int i = 1; i < length; ++i) {
    const double error = std::abs((profile[first + i] - profile[first]) * length - rise * i);
    if (error > greatest.error || (error == greatest.error && 2 * i <= length)) greatest = {first + i, error};
  }
  return {greatest.index, greatest.error / length};
}

}  // namespace

void pinVoidEdges(const GridHeights& heights, Rect rect, Pins& pins) {
  if (rect.empty()) return;
  constexpr std::uint8_t hasVoid = 1;
  constexpr std::uint8_t hasGround = 2;
  const auto kindOf = [](float height) { return std::isnan(height) ? hasVoid : hasGround; };
  const Rect around = rect.grown(1).within(Rect::of(heights.size));
  const int width = around.size().width;
  std::vector<std::uint8_t> kinds(width + 2);
  std::uint8_t* const columns = kinds.data() + 1;
  for (int y = rect.top; y < rect.bottom; ++y) {
    const float* north = heights.cells.at(around.left, std::max(y - 1, around.top));
    const float* middle = heights.cells.at(around.left, y);
    const float* south = heights.cells.at(around.left, std::min(y + 1, around.bottom - 1));
    std::uint8_t inRow = 0;
    for (int i = 0; i < width; ++i) {
      columns[i] = kindOf(north[i]) | kindOf(middle[i]) | kindOf(south[i]);
      inRow |= columns[i];
    }
    if (inRow != (hasVoid | hasGround)) continue;
    for (int x = rect.left; x < rect.right; ++x) {
      const std::uint8_t* column = columns + (x - around.left);
      if ((column[-1] | column[0] | column[1]) == inRow) pins.cells.push_back({x, y});
    }
  }
}

void pinSeam(const GridHeights& heights, Cell from, Cell to, double maxError, Pins& pins) {
  const auto indexOf = [&](Cell cell) { return cell.column - from.column + cell.row - from.row; };
  const auto cellAt = [&](int i) {
    return from.row == to.row ? Cell{from.column + i, from.row} : Cell{from.column, from.row + i};
  };
  std::vector<double> profile(indexOf(to) + 1);
  for (int i = 0; i < std::ssize(profile); ++i) profile[i] = heights.of(cellAt(i));

  Pins edges;
  pinVoidEdges(heights, {from.column, from.row, to.column + 1, to.row + 1}, edges);
  std::vector<int> ahead{indexOf(to)};  // The vertices still to be passed, the nearest last.
  for (const Cell cell : std::views::reverse(edges.cells)) ahead.push_back(indexOf(cell));

  pins.cells.push_back(from);
  for (int reached = 0; !ahead.empty();) {
    if (ahead.back() == reached) {
      ahead.pop_back();
    } else if (const Deviation worst = greatestDeviation(profile, reached, ahead.back()); worst.error > maxError) {
      ahead.push_back(worst.index);
    } else {
      pins.error = std::max(pins.error, worst.error);
      reached = ahead.back();
      pins.cells.push_back(cellAt(reached));
    }
  }
}

}  // namespace heightstack
