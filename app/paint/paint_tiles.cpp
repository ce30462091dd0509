#include "app/paint/paint_tiles.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace heightstack {
namespace {

int floorDivided(int value, int divisor) { return value / divisor - (value % divisor < 0 ? 1 : 0); }
int ceilDivided(int value, int divisor) { return -floorDivided(-value, divisor); }

/// Returns the keys under which two maps do not hold the same pointer.
template <class Pointers>
std::set<int> differingKeys(const Pointers& first, const Pointers& second) {
  std::set<int> keys;
  for (const auto& [one, other] : {std::pair(&first, &second), std::pair(&second, &first)}) {
    for (const auto& [key, pointer] : *one) {
      if (const auto found = other->find(key); found == other->end() || found->second != pointer) keys.insert(key);
    }
  }
  return keys;
}

}  // namespace

Rect PaintTiles::tilesUnder(Rect cells) {
  if (cells.empty()) return {};
  return {floorDivided(cells.left, side), floorDivided(cells.top, side), ceilDivided(cells.right, side),
          ceilDivided(cells.bottom, side)};
}

const PaintTiles::Row& PaintTiles::rowAt(int row) const {
  static const Row none;
  const auto found = rows_.find(row);
  return found == rows_.end() ? none : *found->second;
}

PaintTiles::TilePointer PaintTiles::at(Cell tile) const {
  const Row& row = rowAt(tile.row);
  const auto found = row.find(tile.column);
  return found == row.end() ? nullptr : found->second;
}

Rect PaintTiles::bounds() const {
  Rect cells;
  for (const auto& [index, row] : rows_)
    cells = cells.joinedWith(cellsOf({row->begin()->first, index})).joinedWith(cellsOf({row->rbegin()->first, index}));
  return cells;
}

std::vector<Cell> PaintTiles::changesFrom(const PaintTiles& other) const {
  std::vector<Cell> changed;
  for (const int row : differingKeys(rows_, other.rows_)) {
    for (const int column : differingKeys(rowAt(row), other.rowAt(row))) changed.push_back({column, row});
  }
  return changed;
}

bool PaintTiles::read(const MapTarget& target, int stride) const {
  const Rect wanted = target.cells;
  const Rect tiles = tilesUnder(
      {wanted.left * stride, wanted.top * stride, (wanted.right - 1) * stride + 1, (wanted.bottom - 1) * stride + 1});
  bool hasAny = false;
  for (int row = tiles.top; row < tiles.bottom; ++row) {
    for (int column = tiles.left; column < tiles.right; ++column) {
      const Rect own = cellsOf({column, row});
      const Rect part = wanted.within({ceilDivided(own.left, stride), ceilDivided(own.top, stride),
                                       ceilDivided(own.right, stride), ceilDivided(own.bottom, stride)});
      if (part.empty()) continue;
      const TilePointer tile = at({column, row});
      hasAny = hasAny || tile;
      for (int y = part.top; y < part.bottom; ++y) {
        const std::span values(target.field.at(part.left, y), part.size().width);
        if (!tile) {
          std::ranges::fill(values, blank_);
          continue;
        }
        const float* first = Field<const float>::over(own, tile->data()).at(part.left * stride, y * stride);
        if (stride == 1) std::copy_n(first, values.size(), values.data());
        for (std::size_t x = 0; stride > 1 && x < values.size(); ++x) values[x] = first[x * stride];
      }
    }
  }
  return hasAny;
}

void PaintTiles::replace(Rect tiles, const std::function<TilePointer(Cell)>& make) {
  if (tiles.empty()) return;
  const int across = tiles.size().width;
  std::vector<TilePointer> made(tiles.size().cells());
  tbb::parallel_for(0, static_cast<int>(made.size()),
                    [&](int i) { made[i] = make({tiles.left + i % across, tiles.top + i / across}); });
  const auto field = Field<TilePointer>::over(tiles, made.data());
  for (int index = tiles.top; index < tiles.bottom; ++index) {
    Row row = rowAt(index);
    for (int column = tiles.left; column < tiles.right; ++column) {
      row.erase(column);
      if (const TilePointer& tile = *field.at(column, index)) row.emplace(column, tile);
    }
    if (row.empty()) rows_.erase(index);
    if (row != rowAt(index)) rows_[index] = std::make_shared<const Row>(std::move(row));
  }
}

PaintTiles::TilePointer PaintTiles::madeBy(Cell tile, const std::function<void(const MapTarget&)>& fill) const {
  // NOLINTNEXTLINE(modernize-make-shared): that would first fill the tile with zeros
  const std::shared_ptr<Tile> made(new Tile);
  fill({Field<float>::over(cellsOf(tile), made->data()), cellsOf(tile)});
  return std::ranges::all_of(*made, [&](float value) { return value == blank_; }) ? nullptr : made;
}

}  // namespace heightstack
