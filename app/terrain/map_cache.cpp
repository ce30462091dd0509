#include "app/terrain/map_cache.hpp"

#include <algorithm>
#include <utility>

namespace heightstack {

MapCache::MapCache(AnyOperator maker, Rect cells, Backend& backend)
    : maker_(std::move(maker)),
      tiles_{cells.left / tileSide, cells.top / tileSide, divideUp(cells.right, tileSide),
             divideUp(cells.bottom, tileSide)},
      isValid_(tiles_.size().cells()) {
  const Rect padded{tiles_.left * tileSide, cells.top, tiles_.right * tileSide, cells.bottom};
  memory_ = Buffer<float>(backend, padded.size().cells());
  map_ = {Field<float>::over(padded, memory_.data()), cells};
}

Rect MapCache::tilesOf(Rect cells) const {
  cells = cells.within(map_.cells);
  if (cells.empty()) return {};
  return Rect{cells.left / tileSide, cells.top / tileSide, divideUp(cells.right, tileSide),
              divideUp(cells.bottom, tileSide)}
      .countedIn(tiles_);
}

Rect MapCache::missingIn(Rect cells) const {
  const Rect tiles = tilesOf(cells);
  Rect missing;
  for (int row = tiles.top; row < tiles.bottom; ++row) {
    for (int column = tiles.left; column < tiles.right; ++column) {
      if (isValid_[static_cast<std::size_t>(row) * tiles_.size().width + column] == 0)
        missing = missing.joinedWith({column, row, column + 1, row + 1});
    }
  }
  if (missing.empty()) return {};
  missing = missing.moved(tiles_.left, tiles_.top);
  return map_.cells.within(
      {missing.left * tileSide, missing.top * tileSide, missing.right * tileSide, missing.bottom * tileSide});
}

void MapCache::mark(Rect cells, bool isValid) {
  const Rect tiles = tilesOf(cells);
  for (int row = tiles.top; row < tiles.bottom; ++row)
    std::fill_n(&isValid_[static_cast<std::size_t>(row) * tiles_.size().width + tiles.left], tiles.size().width,
                isValid ? 1 : 0);
}

}  // namespace heightstack
