#include "app/terrain/height_cache.hpp"

#include <algorithm>

namespace heightstack {

HeightCache::HeightCache(const Grid& grid)
    : size_(grid.size),
      tiles_{divideUp(size_.width, tileSide), divideUp(size_.height, tileSide)},
      levels_(tiles_.cells()) {}

void HeightCache::dropAbove(int layer) {
  std::ranges::replace_if(levels_, [&](int level) { return level > layer; }, 0);
}

Rect HeightCache::cellsOf(Rect tiles) const {
  return Rect{tiles.left * tileSide, tiles.top * tileSide, tiles.right * tileSide, tiles.bottom * tileSide}.within(
      Rect::of(size_));
}

Field<const float> HeightCache::beneath(LayerTable& table, int level, Rect rect) {
  if (level == 0 || rect.empty()) return {};
  if (heights_.data == nullptr) heights_ = memory_.over(table.backend(), Rect::of(size_));
  fill(table, level,
       {rect.left / tileSide, rect.top / tileSide, divideUp(rect.right, tileSide), divideUp(rect.bottom, tileSide)});
  return heights_.readOnly();
}

void HeightCache::fill(LayerTable& table, int level, Rect tiles) {
  // Halves the tiles until those of each part have had the same layers, so that few jobs do for many.
  for (std::vector parts{tiles}; !parts.empty();) {
    const Rect part = parts.back();
    parts.pop_back();
    int start = levelAt(part.left, part.top);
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
    // A slope mask would look at neighbouring tiles, which may have had other layers.
    const auto hasSlope = [](const LayerRecipe& recipe) { return recipe.slopeMask.has_value(); };
    if (start > level || std::any_of(table.recipes().begin() + start, table.recipes().begin() + level, hasSlope))
      start = 0;
    TerrainJob job = table.job(start, level);
    job.rect = cellsOf(part);
    if (start > 0) job.beneath = heights_.readOnly();
    job.heights = heights_;
    table.run(job);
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
