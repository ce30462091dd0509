#pragma once

#include <array>
#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "app/operators/map_pool.hpp"

namespace heightstack {

/// Floats on an endless lattice, which are `blank` outside the tiles that it holds. Copies share their tiles, so a
/// change costs only the tiles that it touches.
class PaintTiles {
 public:
  static constexpr int side = 128;
  using Tile = std::array<float, std::size_t{side} * side>;
  using TilePointer = std::shared_ptr<const Tile>;

  explicit PaintTiles(float blank = 0) : blank_(blank) {}

  /// Returns the cells of a tile, and the tiles that hold some cells. Tiles are addressed by column and row, as cells
  /// are.
  static Rect cellsOf(Cell tile) { return Rect::of({side, side}).moved(tile.column * side, tile.row * side); }
  static Rect tilesUnder(Rect cells);

  float blank() const { return blank_; }
  /// Returns null for a blank tile.
  TilePointer at(Cell tile) const;
  /// Returns the cells of the smallest rectangle that holds every tile.
  Rect bounds() const;
  std::vector<Cell> tiles() const { return changesFrom(PaintTiles()); }
  /// Returns the tiles that the two do not share, row by row.
  std::vector<Cell> changesFrom(const PaintTiles& other) const;

  /// Writes the sample at `stride` times each cell of the target. Returns whether any of them lies in a tile.
  bool read(const MapTarget& target, int stride = 1) const;
  /// Replaces each of these tiles with what `make` returns for it. `make` runs on all cores.
  void replace(Rect tiles, const std::function<TilePointer(Cell tile)>& make);
  /// Returns a tile that `fill` has written, or null if all its values are blank.
  TilePointer madeBy(Cell tile, const std::function<void(const MapTarget&)>& fill) const;

 private:
  using Row = std::map<int, TilePointer>;

  const Row& rowAt(int row) const;

  float blank_;
  std::map<int, std::shared_ptr<const Row>> rows_;
};

}  // namespace heightstack
