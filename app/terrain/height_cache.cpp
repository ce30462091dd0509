#include "app/terrain/height_cache.hpp"

#include <algorithm>

namespace heightstack {

HeightCache::HeightCache(Backend& backend, const Grid& grid)
    : backend_(&backend),
      size_(grid.size),
      tiles_{divideUp(size_.width, tileSide), divideUp(size_.height, tileSide)},
      levels_(tiles_.cells()) {}

void HeightCache::dropAbove(int layer) {
  std::ranges::replace_if(levels_, [&](int level) { return level > layer; }, 0);
}

Rect HeightCache::cellsOf(Rect tiles) const {
  return Rect{tiles.left * tileSide, tiles.top * tileSide, tiles.right * tileSide, tiles.bottom * tileSide}.within(
      Rect::of(size_));
}

Field<float> HeightCache::beneath(int level, Rect rect, const Build& build) {
  if (level == 0 || rect.empty()) return {};
  if (heights_.data == nullptr) heights_ = memory_.over(*backend_, Rect::of(size_));
  fill(level,
       {rect.left / tileSide, rect.top / tileSide, divideUp(rect.right, tileSide), divideUp(rect.bottom, tileSide)},
       build);
  return heights_;
}

void HeightCache::fill(int level, Rect tiles, const Build& build) {
  // Halves the tiles until those of each part have had the same layers, so that few jobs do for many.
  for (std::vector parts{tiles}; !parts.empty();) {
    const Rect part = parts.back();
    parts.pop_back();
    const int start = levelAt(part.left, part.top);
    bool isEven = true;
    for (int row = part.top; row < part.bottom && isEven; ++row) {
      isEven = std::count(&levelAt(part.left, row), &levelAt(part.left, row) + part.size().width, start) ==
               part.size().width;
    }
    if (!isEven) {
      Rect first = part;
      Rect second = part;
      if (part.size().width > part.size().height) {
        first.right = second.left = (part.left + part.right) / 2;
      } else {
        first.bottom = second.top = (part.top + part.bottom) / 2;
      }
      parts.insert(parts.end(), {first, second});
      continue;
    }
    if (start == level) continue;
    build(start < level ? start : 0, level, cellsOf(part), heights_);
    for (int row = part.top; row < part.bottom; ++row) std::fill_n(&levelAt(part.left, row), part.size().width, level);
  }
}

Rect HeightCache::nextMissing(int level) const {
  const auto missing = std::ranges::find_if(levels_, [&](int held) { return held != level; });
  if (level == 0 || missing == levels_.end()) return {};
  const auto [row, column] = std::div(static_cast<int>(missing - levels_.begin()), tiles_.width);
  constexpr int tilesAtOnce = 32;
  return cellsOf({column, row, column + tilesAtOnce, row + 1});
}

}  // namespace heightstack
