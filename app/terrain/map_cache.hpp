#pragma once

#include <vector>

#include "app/operators/operators.hpp"

namespace heightstack {

/// An operator's map, which is worked out tile by tile as it is needed, and kept until the ground under a tile changes.
class MapCache {
 public:
  /// Throws OutOfMemory.
  MapCache(AnyOperator maker, Rect cells, Backend& backend);

  bool holds(const AnyOperator& maker, Rect cells) const { return maker_ == maker && map_.cells == cells; }
  const AnyOperator& maker() const { return maker_; }
  /// Returns null unless the map is the GPU's copy of paint.
  Painted* painted() { return std::get_if<Painted>(std::get_if<AnyAttribute>(&maker_)); }
  const Map& map() const { return map_; }
  /// If the map is the GPU's copy of one that was worked out whole, this is the measurement that holds that one.
  std::shared_ptr<const void>& source() { return source_; }

  /// Returns the smallest rectangle of whole tiles that holds all of these cells that are not cached.
  Rect missingIn(Rect cells) const;
  std::size_t missingCells() const { return std::ranges::count(isValid_, 0) * Size{tileSide, tileSide}.cells(); }
  void markValid(Rect cells) { mark(cells, true); }
  void invalidate(Rect cells) { mark(cells, false); }

 private:
  static constexpr int tileSide = 32;

  /// Returns the tiles under some cells, counted from the cache's own first tile.
  Rect tilesOf(Rect cells) const;
  void mark(Rect cells, bool isValid);

  AnyOperator maker_;
  std::shared_ptr<const void> source_;
  Buffer<float> memory_;
  Map map_;
  Rect tiles_;
  std::vector<char> isValid_;
};

}  // namespace heightstack
