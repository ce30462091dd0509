#include "app/shapes/figures.hpp"

#include <algorithm>
#include <cmath>

namespace heightstack {
namespace {

/// Keeps one of each run of equal points, with any height that the run has.
ShapePoints withoutRepeats(const ShapePoints& points) {
  ShapePoints kept;
  for (const ShapePoint& point : points) {
    if (kept.empty() || kept.back().at != point.at) kept.push_back(point);
    if (point.height) kept.back().height = point.height;
  }
  return kept;
}

/// Returns the Bézier control point after `from`, on the span towards `to`.
Point handleAt(Point before, Point from, Point to) {
  const double behind = std::sqrt((from - before).length());
  const double ahead = std::sqrt((to - from).length());
  const Point tangent =
      (from - before) * (1 / behind) - (to - before) * (1 / (behind + ahead)) + (to - from) * (1 / ahead);
  return from + tangent * (ahead / 3);
}

}  // namespace

ShapePoints curveThrough(ShapePoints points, double tolerance) {
  points = withoutRepeats(points);
  const std::size_t count = points.size();
  if (count < 3) return points;
  const bool isLoop = points.front().at == points.back().at;
  const Point start = isLoop ? points[count - 2].at : points[0].at * 2 - points[1].at;
  const Point end = isLoop ? points[1].at : points[count - 1].at * 2 - points[count - 2].at;
  ShapePoints curve{points.front()};
  for (std::size_t i = 1; i < count; ++i) {
    const Point a = points[i - 1].at;
    const Point d = points[i].at;
    const Point b = handleAt(i > 1 ? points[i - 2].at : start, a, d);
    const Point c = handleAt(i + 1 < count ? points[i + 1].at : end, d, a);
    const double bend = std::max((a - b * 2 + c).length(), (b - c * 2 + d).length());
    const int pieces = static_cast<int>(std::clamp(std::ceil(std::sqrt(0.75 * bend / tolerance)), 1.0, 256.0));
    for (int n = 1; n < pieces; ++n) {
      const double t = 1.0 * n / pieces;
      const double s = 1 - t;
      curve.push_back({a * (s * s * s) + b * (3 * s * s * t) + c * (3 * s * t * t) + d * (t * t * t)});
    }
    curve.push_back(points[i]);
  }
  return curve;
}

Ring ringThrough(ShapePoints points, bool isSmooth) {
  if (points.empty()) return {};
  points.push_back(points.front());
  Box box;
  for (const ShapePoint& point : points) box.include(point.at);
  points = isSmooth ? curveThrough(points, 2e-4 * (box.high - box.low).length()) : withoutRepeats(points);
  Ring ring(points.size() - 1);
  std::transform(points.begin(), points.end() - 1, ring.begin(), [](const ShapePoint& point) { return point.at; });
  return ring;
}

std::vector<ShapePoints> ShapeSpec::lines() const {
  std::vector<ShapePoints> all = file ? file->lines : std::vector<ShapePoints>{settings.points};
  for (ShapePoints& line : all) {
    for (std::size_t i = 0; !settings.pins && i < line.size(); ++i) line[i].height.reset();
    line = settings.smooth.value_or(!file) ? curveThrough(line, settings.width / 100) : withoutRepeats(line);
  }
  return all;
}

Polygons ShapeSpec::polygons() const {
  if (!file) return polygonThrough(settings.points, settings.smooth.value_or(true));
  if (!settings.smooth.value_or(false)) return file->polygons;
  std::vector<Polygon> smooth = *file->polygons;
  for (Polygon& polygon : smooth) {
    for (Ring& ring : polygon) {
      ShapePoints points(ring.size());
      std::ranges::transform(ring, points.begin(), [](Point point) { return ShapePoint{point}; });
      ring = ringThrough(points, true);
    }
  }
  return Polygons(std::move(smooth));
}

}  // namespace heightstack
