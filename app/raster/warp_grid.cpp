#include "app/raster/warp_grid.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace heightstack {
namespace {

Point between(Point a, Point b, double t) { return {a.x + t * (b.x - a.x), a.y + t * (b.y - a.y)}; }

/// Returns the shorter of the steps on either side, since the longer may cross the antimeridian.
Point shorterStep(Point before, Point here, Point after) {
  return {std::fmin(std::abs(here.x - before.x), std::abs(after.x - here.x)),
          std::fmin(std::abs(here.y - before.y), std::abs(after.y - here.y))};
}

Point spanOf(Point across, Point down, double cells) {
  const auto orOne = [](double span) { return std::isfinite(span) ? span : 1; };
  return {orOne(std::hypot(across.x, down.x) / cells), orOne(std::hypot(across.y, down.y) / cells)};
}

}  // namespace

WarpGrid::WarpGrid(Size target, Size source, Mapping mapping, Rect cells)
    : target_(target),
      source_(source),
      mapping_(std::move(mapping)),
      held_{cells.left / blockSide, cells.top / blockSide, divideUp(cells.right, blockSide),
            divideUp(cells.bottom, blockSide)} {
  nodes_.reserve(Size{2 * held_.size().width + 1, 2 * held_.size().height + 1}.cells());
  for (int row = 2 * held_.top; row <= 2 * held_.bottom; ++row) {
    for (int column = 2 * held_.left; column <= 2 * held_.right; ++column)
      nodes_.push_back({column * step + 0.5, row * step + 0.5});
  }
  mapping_(nodes_);
  blocks_.reserve(held_.size().cells());
  for (int row = held_.top; row < held_.bottom; ++row) {
    std::vector<Point> probes;
    for (int column = held_.left; column < held_.right; ++column)
      probes.push_back({(column + 0.25) * blockSide + 0.5, (row + 0.25) * blockSide + 0.5});
    mapping_(probes);
    for (int column = held_.left; column < held_.right; ++column)
      blocks_.push_back(makeBlock(column, row, probes[column - held_.left]));
  }
}

std::vector<Point> WarpGrid::exactPositionsOf(Rect cells) const {
  std::vector<Point> places;
  for (int y = cells.top; y < cells.bottom; ++y) {
    for (int x = cells.left; x < cells.right; ++x) places.push_back({x + 0.5, y + 0.5});
  }
  mapping_(places);
  return places;
}

WarpGrid::Block WarpGrid::makeBlock(int column, int row, Point probe) const {
  const int left = column * blockSide;
  const int top = row * blockSide;
  Block block{{left, top, std::min(left + blockSide, target_.width), std::min(top + blockSide, target_.height)}};
  const auto at = [&](int x, int y) { return node(2 * column + x, 2 * row + y); };
  block.span = spanOf(shorterStep(at(0, 1), at(1, 1), at(2, 1)), shorterStep(at(1, 0), at(1, 1), at(1, 2)), step);

  const auto isWithin = [&](double cells, Point guess, Point exact) {
    return std::abs(guess.x - exact.x) <= cells * block.span.x + 1e-3 &&
           std::abs(guess.y - exact.y) <= cells * block.span.y + 1e-3;
  };
  // The probe catches an S-bend. For any other bend, interpolating all nine nodes has a quarter of the error of
  // interpolating the corners.
  block.smooth =
      isWithin(0.01, between(between(at(0, 0), at(1, 0), 0.5), between(at(0, 1), at(1, 1), 0.5), 0.5), probe);
  Box box;
  for (int i = 0; i < 9; ++i) {
    const auto [y, x] = std::div(i, 3);
    const Point guess = between(between(at(0, 0), at(2, 0), x / 2.0), between(at(0, 2), at(2, 2), x / 2.0), y / 2.0);
    block.smooth = block.smooth && isWithin(0.04, guess, at(x, y));
    box.include(at(x, y));
  }
  if (!block.smooth) {
    box = {};
    for (const Point place : exactPositionsOf(block.cells)) box.include(place);
    const int x = (block.cells.left + block.cells.right) / 2;
    const int y = (block.cells.top + block.cells.bottom) / 2;
    const std::vector<Point> near = exactPositionsOf({x - 1, y - 1, x + 2, y + 2});
    block.span = spanOf(shorterStep(near[3], near[4], near[5]), shorterStep(near[1], near[4], near[7]), 1);
  }

  const Point margin{block.span.x / 2 + 3, block.span.y / 2 + 3};
  const Box bounds =
      Box{{box.low.x - margin.x, box.low.y - margin.y}, {box.high.x + margin.x, box.high.y + margin.y}}.intersection(
          {{0, 0}, {static_cast<double>(source_.width), static_cast<double>(source_.height)}});
  if (!bounds.empty()) {
    block.sourceCells = {static_cast<int>(bounds.low.x), static_cast<int>(bounds.low.y),
                         static_cast<int>(std::ceil(bounds.high.x)), static_cast<int>(std::ceil(bounds.high.y))};
  }
  return block;
}

void WarpGrid::locate(const Block& block, int row, float* x, float* y) const {
  const Point origin{block.sourceCells.left + 0.5, block.sourceCells.top + 0.5};
  if (!block.smooth) {
    for (const Point place : exactPositionsOf({block.cells.left, row, block.cells.right, row + 1})) {
      const bool anywhere = std::isfinite(place.x + place.y);
      *x++ = anywhere ? static_cast<float>(place.x - origin.x) : -1e9f;
      *y++ = anywhere ? static_cast<float>(place.y - origin.y) : -1e9f;
    }
    return;
  }
  const auto onRow = [&](int column) {
    return between(node(column, row / step), node(column, row / step + 1), static_cast<double>(row % step) / step);
  };
  for (int half = 0; half < 2; ++half, x += step, y += step) {
    const Point from = onRow(block.cells.left / step + half);
    const Point to = onRow(block.cells.left / step + half + 1);
    for (int i = 0; i < step; ++i) {
      const Point place = between(from, to, static_cast<double>(i) / step);
      x[i] = static_cast<float>(place.x - origin.x);
      y[i] = static_cast<float>(place.y - origin.y);
    }
  }
}

}  // namespace heightstack
