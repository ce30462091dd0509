// Arithmetic on rectangles of cells or pixels.
#pragma once

#include <algorithm>

#include "kernels/geometry.hpp"

namespace heightstack::rects {

constexpr Rect common(Rect a, Rect b) {
  return {std::max(a.left, b.left), std::max(a.top, b.top), std::min(a.right, b.right), std::min(a.bottom, b.bottom)};
}

constexpr bool holds(Rect outer, Rect inner) {
  return outer.left <= inner.left && outer.top <= inner.top && outer.right >= inner.right &&
         outer.bottom >= inner.bottom;
}

}  // namespace heightstack::rects
