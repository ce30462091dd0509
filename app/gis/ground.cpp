#include "app/gis/ground.hpp"

#include <numbers>

#include "app/gis/common_crs.hpp"
#include "app/gis/projections.hpp"

namespace heightstack {
namespace {

/// Between two nearby places in a geographic CRS, by the ellipsoid's radii of curvature.
double metresBetween(Point a, Point b, const Crs& crs) {
  const double latitude = (a.y + b.y) / 2 * crs.unit;
  const double eccentricitySquared = crs.flattening * (2 - crs.flattening);
  const double w = 1 - eccentricitySquared * std::sin(latitude) * std::sin(latitude);
  const double primeVertical = crs.semiMajorAxis / std::sqrt(w);
  const double meridional = primeVertical * (1 - eccentricitySquared) / w;
  const double longitudes = std::remainder((b.x - a.x) * crs.unit, 2 * std::numbers::pi);
  return std::hypot(longitudes * primeVertical * std::cos(latitude), (b.y - a.y) * crs.unit * meridional);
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
  Crs crs = place.crs;
  if (!crs.known() && looksLikeDegrees(place.transform, size))
    crs = {.geographic = true, .unit = std::numbers::pi / 180};
  const Point nominal{place.transform.cellWidth() * crs.unit, place.transform.cellHeight() * crs.unit};
  if (!crs.known() && !crs.geographic) return nominal;

  // A little off the middle, which may be a pole, and a short way, so that coarse cells are measured there too.
  constexpr double step = 0.02;
  const Point middle{size.width / 2.0 + (crs.geographic ? 0 : 0.5), size.height / 2.0};
  if (isTrueToScale(crs, place.transform(middle))) return nominal;
  std::array ends{place.transform({middle.x - step / 2, middle.y}), place.transform({middle.x + step / 2, middle.y}),
                  place.transform({middle.x, middle.y - step / 2}), place.transform({middle.x, middle.y + step / 2})};
  if (!crs.geographic) {
    projections().unproject(crs, ends);
    crs.unit = 1;
  }
  const Point measured{metresBetween(ends[0], ends[1], crs) / step, metresBetween(ends[2], ends[3], crs) / step};
  const bool distorts = std::abs(measured.x / nominal.x - 1) > 0.01 || std::abs(measured.y / nominal.y - 1) > 0.01;
  return distorts ? measured : nominal;
}

}  // namespace heightstack
