#include "app/gis/ground.hpp"

#include <numbers>

#include "app/gis/common_crs.hpp"
#include "app/gis/gis.hpp"

namespace heightstack {
namespace {

/// Returns the distance between two nearby points of a geographic CRS, from the ellipsoid's radii of curvature.
double metresBetween(Point a, Point b, const Crs& crs) {
  const double latitude = (a.y + b.y) / 2 * crs.unit;
  const double eccentricitySquared = crs.flattening * (2 - crs.flattening);
  const double w = 1 - eccentricitySquared * std::sin(latitude) * std::sin(latitude);
  const double primeVertical = crs.semiMajorAxis / std::sqrt(w);
  const double meridional = primeVertical * (1 - eccentricitySquared) / w;
  const double longitudes = std::remainder((b.x - a.x) * crs.unit, 2 * std::numbers::pi);
  return std::hypot(longitudes * primeVertical * std::cos(latitude), (b.y - a.y) * crs.unit * meridional);
}

Crs crsInEffect(const Georeference& place, Size size) {
  const bool isInDegrees = !place.crs.known() && looksLikeDegrees(place.transform, size);
  return isInDegrees ? Crs{.geographic = true, .unit = std::numbers::pi / 180} : place.crs;
}

/// Returns whether each row of the grid is a parallel, along which longitude grows evenly.
bool hasRowsAlongParallels(const Georeference& place, Size size) {
  std::array<Point, 4> corners;
  for (std::size_t i = 0; i < corners.size(); ++i)
    corners[i] = place.transform({size.width * (i % 2 == 0 ? 0.1 : 0.7), size.height * (i < 2 ? 0.1 : 0.7)});
  gis().unproject(place.crs, corners);
  return std::abs(corners[0].y - corners[1].y) + std::abs(corners[2].y - corners[3].y) < 1e-12;
}

}  // namespace

bool looksLikeDegrees(const Affine& transform, Size size) {
  const Point middle = transform({size.width / 2.0, size.height / 2.0});
  const Point first = transform({0, static_cast<double>(size.height)});
  const bool startsAtOrigin = std::abs(first.x) <= transform.cellWidth() && std::abs(first.y) <= transform.cellHeight();
  return transform.cellWidth() < 0.1 && middle.x >= -180 && middle.x <= 360 &&
         std::abs(middle.y) + size.height * transform.cellHeight() / 2 <= 90.1 && !startsAtOrigin;
}

Point groundCellSize(const Georeference& place, Size size) {
  Crs crs = crsInEffect(place, size);
  const Point nominal{place.transform.cellWidth() * crs.unit, place.transform.cellHeight() * crs.unit};
  if (!crs.known() && !crs.geographic) return nominal;

  // The measurement is taken just off the middle, which may be a pole. Its step is short, so that it holds for coarse
  // cells too.
  constexpr double step = 0.02;
  const Point middle{size.width / 2.0 + (crs.geographic ? 0 : 0.5), size.height / 2.0};
  if (isTrueToScale(crs, place.transform(middle))) return nominal;
  std::array ends{place.transform({middle.x - step / 2, middle.y}), place.transform({middle.x + step / 2, middle.y}),
                  place.transform({middle.x, middle.y - step / 2}), place.transform({middle.x, middle.y + step / 2})};
  if (!crs.geographic) {
    gis().unproject(crs, ends);
    crs.unit = 1;
  }
  const Point measured{metresBetween(ends[0], ends[1], crs) / step, metresBetween(ends[2], ends[3], crs) / step};
  const bool distorts = std::abs(measured.x / nominal.x - 1) > 0.01 || std::abs(measured.y / nominal.y - 1) > 0.01;
  return distorts ? measured : nominal;
}

std::vector<CellSize> rowCellSizes(const Georeference& place, Size size) {
  Crs crs = crsInEffect(place, size);
  const Point nominal{place.transform.cellWidth() * crs.unit, place.transform.cellHeight() * crs.unit};
  const bool isProjected = !crs.geographic;
  if (isProjected && (!crs.known() || commonCrs(crs.epsg) || !hasRowsAlongParallels(place, size))) return {};

  // Each row gets four points: two to measure its height, and two to measure a cell's width.
  constexpr double step = 0.02;
  const double middle = size.width / 2.0;
  std::vector<Point> points;
  for (int row = 0; row < size.height; ++row) {
    for (const Point cell :
         {Point{middle, row + 0.25}, {middle, row + 0.75}, {middle, row + 0.5}, {middle + step, row + 0.5}})
      points.push_back(place.transform(cell));
  }
  if (isProjected) {
    gis().unproject(crs, points);
    crs.unit = 1;
  }
  const Point usual = groundCellSize(place, size);
  std::vector<CellSize> cells;
  bool distorts = !isProjected;
  for (std::size_t i = 0; i < points.size(); i += 4) {
    CellSize cell{metresBetween(points[i + 2], points[i + 3], crs) / step,
                  2 * metresBetween(points[i], points[i + 1], crs)};
    if (!std::isfinite(cell.width + cell.height)) cell = {usual.x, usual.y};
    // A row of samples on a pole has no width, and slopes divide by it.
    cell.width = std::max(cell.width, 1e-6 * cell.height);
    distorts = distorts || std::abs(cell.width / nominal.x - 1) > 0.01 || std::abs(cell.height / nominal.y - 1) > 0.01;
    cells.push_back(cell);
  }
  return distorts ? cells : std::vector<CellSize>();
}

double trueNorthOn(const Georeference& place, Size size) {
  if (!place.crs.known() || place.crs.geographic) return 0;
  const Point middle = place.transform({size.width / 2.0 + 0.5, size.height / 2.0});
  if (isTrueToScale(place.crs, middle)) return -gridConvergenceOf(place.crs, middle);
  const double step = 0.01 * place.transform.cellHeight();
  std::array points{middle, Point{middle.x + step, middle.y}, Point{middle.x, middle.y + step}};
  try {
    gis().unproject(place.crs, points);
  } catch (const GisUnavailable&) {
    return 0;
  }
  // A meridian runs where longitude does not change, and north is its end where latitude grows.
  const auto turnTo = [&](Point other) { return std::remainder(other.x - points[0].x, 2 * std::numbers::pi); };
  Point north{-turnTo(points[2]), turnTo(points[1])};
  if (north.x * (points[1].y - points[0].y) + north.y * (points[2].y - points[0].y) < 0) north = {-north.x, -north.y};
  return std::isfinite(north.x + north.y) ? std::atan2(north.x, north.y) : 0;
}

}  // namespace heightstack
