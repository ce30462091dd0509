// Lines and polygons in ground metres, from points or from a vector file.
#pragma once

#include <vector>

#include "app/stack/stack.hpp"

namespace heightstack {

using Polygons = Shared<std::vector<Polygon>>;

struct Figures {
  std::vector<ShapePoints> lines;
  Polygons polygons{std::vector<Polygon>()};
  Box bounds;

  bool operator==(const Figures&) const = default;
};

/// A shape's settings, with what its file holds if it has one.
struct ShapeSpec {
  Shape settings;
  Shared<Figures> file;

  /// These two return the geometry as it is built, with any curve already in straight pieces.
  std::vector<ShapePoints> lines() const;
  Polygons polygons() const;
  bool operator==(const ShapeSpec&) const = default;
};

/// Returns straight pieces that lie within `tolerance` of a centripetal Catmull-Rom spline, which makes no loop or cusp
/// between points. The given points are among the result's, and keep their heights. A line whose ends meet is a loop.
ShapePoints curveThrough(ShapePoints points, double tolerance);

/// Returns the ring through some points, the last of which may repeat the first.
Ring ringThrough(ShapePoints points, bool isSmooth);
inline Polygons polygonThrough(const ShapePoints& points, bool isSmooth) {
  return Polygons(std::vector<Polygon>(1, Polygon(1, ringThrough(points, isSmooth))));
}

}  // namespace heightstack
