// Arithmetic on rectangles of cells or pixels.
#pragma once

#include <algorithm>

#include "kernels/geometry.hpp"

namespace heightstack::rects {

constexpr Rect common(Rect a, Rect b) {
  return {std::max(a.left, b.left), std::max(a.top, b.top), std::min(a.right, b.right), std::min(a.bottom, b.bottom)};
}

/// The least that holds both.
constexpr Rect around(Rect a, Rect b) {
  if (a.empty() || b.empty()) return a.empty() ? b : a;
  return {std::min(a.left, b.left), std::min(a.top, b.top), std::max(a.right, b.right), std::max(a.bottom, b.bottom)};
}

/// The blocks of `side` a side that it touches.
constexpr Rect blocksOf(Rect rect, int side) {
  return {rect.left / side, rect.top / side, divideUp(rect.right, side), divideUp(rect.bottom, side)};
}

constexpr bool holds(Rect outer, Rect inner) {
  return outer.left <= inner.left && outer.top <= inner.top && outer.right >= inner.right &&
         outer.bottom >= inner.bottom;
}

}  // namespace heightstack::rects
