// Plain values that say where a raster lies on the Earth.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <string>

#include "kernels/geometry.hpp"

namespace heightstack {

inline constexpr const char* ellipsoidDatum = "the ellipsoid";

/// A coordinate reference system. With no WKT it is unknown, and taken to be that of the other layers.
struct Crs {
  std::string wkt;  ///< The WKT of the horizontal system.
  std::string name;
  std::string code;  ///< The authority's code, such as "EPSG:32633", if there is one.
  int epsg = 0;      ///< The EPSG code of a built-in system, and 0 for any other.
  bool geographic = false;
  double unit = 1;  ///< Metres, or radians, in one unit of its coordinates.
  double semiMajorAxis = 6378137;
  double flattening = 1 / 298.257223563;

  std::string verticalDatum;
  std::string verticalWkt;  ///< The WKT of the vertical system, converted to metres upward as results are.
  double verticalUnit = 0;  ///< Metres in one unit of height, or 0 if the system does not say.
  bool countsDepth = false;

  bool known() const { return !wkt.empty(); }
  /// Returns whether the system has a vertical datum that files can state. An ellipsoid counts only in EPSG:4326.
  bool statesDatum() const { return !verticalWkt.empty() || (verticalDatum == ellipsoidDatum && code == "EPSG:4326"); }
  /// Returns a copy without the vertical datum.
  Crs horizontal() const {
    Crs crs = *this;
    crs.verticalDatum = crs.verticalWkt = "";
    return crs;
  }
  bool operator==(const Crs&) const = default;
};

/// Returns a full turn of longitude in a geographic system's units.
inline double fullTurnOf(const Crs& crs) { return 2 * std::numbers::pi / crs.unit; }

/// Maps columns and rows to coordinates, with terms in GDAL's order. Cell (0, 0) spans 0 to 1, and its sample is at its
/// centre.
struct Affine {
  std::array<double, 6> terms{0, 1, 0, 0, 0, 1};

  static Affine northUp(Point corner, double cellWidth, double cellHeight) {
    return {{corner.x, cellWidth, 0, corner.y, 0, -cellHeight}};
  }

  Point operator()(Point cell) const {
    return {terms[0] + cell.x * terms[1] + cell.y * terms[2], terms[3] + cell.x * terms[4] + cell.y * terms[5]};
  }
  Point cellAt(Point place) const {
    const Point from{place.x - terms[0], place.y - terms[3]};
    return {(from.x * terms[5] - from.y * terms[2]) / determinant(),
            (from.y * terms[1] - from.x * terms[4]) / determinant()};
  }
  /// Returns the same grid with its origin at another cell.
  Affine from(Point cell) const { return {{(*this)(cell).x, terms[1], terms[2], (*this)(cell).y, terms[4], terms[5]}}; }

  double determinant() const { return terms[1] * terms[5] - terms[2] * terms[4]; }
  double cellWidth() const { return std::hypot(terms[1], terms[4]); }
  double cellHeight() const { return std::hypot(terms[2], terms[5]); }
  bool isRotated() const { return terms[2] != 0 || terms[4] != 0; }
  bool isNorthUp() const { return !isRotated() && terms[1] > 0 && terms[5] < 0; }
  bool operator==(const Affine&) const = default;
};

struct Georeference {
  Affine transform;
  Crs crs;

  bool operator==(const Georeference&) const = default;
};

}  // namespace heightstack
