// Beds with their banks, and outlines, in ground metres.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "kernels/layer.hpp"
#include "kernels/shared.hpp"

namespace heightstack {

/// The slope between a bed and the ground. It is straight for some metres, and in as many more it steepens into a
/// wall, so that it meets any ground.
struct Bank {
  float slope = 0;
  float straight = 0;

  float reach() const { return 2 * straight; }
  bool operator==(const Bank&) const = default;
};

/// A straight piece of a bed, with round ends.
struct BedSegment {
  Point from;
  Point to;
  float fromHeight = 0;
  float toHeight = 0;
  float halfWidth = 0;
  Bank bank;

  double reach() const { return static_cast<double>(halfWidth) + bank.reach(); }
  /// Returns the ground that the segment can change.
  Box bounds() const;
  bool operator==(const BedSegment&) const = default;
};

/// A ring's last point joins its first.
using Ring = std::vector<Point>;
/// A point is inside a polygon if it lies in an odd number of its rings.
using Polygon = std::vector<Ring>;

struct ShapeRecipe {
  ShapeEffect effect = ShapeEffect::cutAndFill;
  std::vector<BedSegment> segments;
  Shared<std::vector<Polygon>> polygons;  ///< The optional level parts of the bed, or the outline.
  std::vector<float> levels;              ///< The height of each polygon of a bed.
  double feather = 0;                     ///< The metres over which an outline's weight rises inside its edge.

  /// Returns the ground that it can change.
  Box bounds() const;
  bool operator==(const ShapeRecipe&) const = default;
};

Box boundsOf(const Polygon& polygon);

/// Returns the share of the way from `from` to `to` that is nearest to a point.
double nearestShare(Point from, Point to, Point point);
inline double distanceToSegment(Point from, Point to, Point point) {
  return (from + (to - from) * nearestShare(from, to, point) - point).length();
}

/// Returns the shares of the way at which a segment enters and leaves a box, unless it misses it.
std::optional<std::array<double, 2>> sharesWithin(const Box& box, Point from, Point to);

/// Returns the cells whose samples lie inside a polygon, from north to south and then west to east. As in GDAL, a
/// sample that is exactly on its edge counts on the north and east sides, and where its outer ring runs along a row.
std::vector<RowSpan> spansOf(const Polygon& polygon, const Grid& grid);
/// The spans must be in that order, with none over another.
bool spansHold(std::span<const RowSpan> spans, Cell cell);
inline std::pair<int, int> startOf(const RowSpan& span) { return {span.row, span.left}; }

}  // namespace heightstack
