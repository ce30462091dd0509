#include "app/gis/common_crs.hpp"

#include <fmt/core.h>

#include <utility>

namespace heightstack {
namespace {

struct Datum {
  int code;  ///< The EPSG code of the datum's geographic system.
  std::string_view name;
  std::string_view wktName;
  std::string_view ellipsoid;
  double inverseFlattening;
};

constexpr Datum world{4326, "WGS 84", "WGS_1984", "WGS 84", 298.257223563};
constexpr Datum northAmerica{4269, "NAD83", "North_American_Datum_1983", "GRS 1980", 298.257222101};
constexpr Datum europe{4258, "ETRS89", "European_Terrestrial_Reference_System_1989", "GRS 1980", 298.257222101};

/// A zone's number is the last two digits of its code.
struct Zones {
  int first;
  int last;
  const Datum* datum;
  char hemisphere;
};

constexpr Zones utmZones[] = {{32601, 32660, &world, 'N'},
                              {32701, 32760, &world, 'S'},
                              {26901, 26923, &northAmerica, 'N'},
                              {25828, 25837, &europe, 'N'}};
constexpr double falseEasting = 500'000;
constexpr double southernFalseNorthing = 10'000'000;
constexpr double centralScale = 0.9996;

std::string wktOfDegrees(const Datum& datum) {
  return fmt::format(R"(GEOGCS["{}",DATUM["{}",SPHEROID["{}",6378137,{}]],PRIMEM["Greenwich",0],)"
                     R"(UNIT["degree",0.0174532925199433],AXIS["Latitude",NORTH],AXIS["Longitude",EAST],)"
                     R"(AUTHORITY["EPSG","{}"]])",
                     datum.name, datum.wktName, datum.ellipsoid, datum.inverseFlattening, datum.code);
}

Crs crsNamed(std::string_view name, int code, const Datum& datum, std::string wkt) {
  return {.wkt = std::move(wkt),
          .name = fmt::format("{} (EPSG:{})", name, code),
          .code = fmt::format("EPSG:{}", code),
          .epsg = code,
          .flattening = 1 / datum.inverseFlattening};
}

}  // namespace

Crs wgs84() {
  Crs crs = crsNamed(world.name, world.code, world, wktOfDegrees(world));
  crs.geographic = true;
  crs.unit = std::numbers::pi / 180;
  return crs;
}

std::optional<Crs> commonCrs(int code) {
  if (code == world.code) return wgs84();
  for (const auto& [first, last, datum, hemisphere] : utmZones) {
    if (code < first || code > last) continue;
    const int zone = code % 100;
    const std::string name = fmt::format("{} / UTM zone {}{}", datum->name, zone, hemisphere);
    return crsNamed(
        name, code, *datum,
        fmt::format(R"(PROJCS["{}",{},PROJECTION["Transverse_Mercator"],PARAMETER["latitude_of_origin",0],)"
                    R"(PARAMETER["central_meridian",{}],PARAMETER["scale_factor",{}],PARAMETER["false_easting",{}],)"
                    R"(PARAMETER["false_northing",{}],UNIT["metre",1],AXIS["Easting",EAST],AXIS["Northing",NORTH],)"
                    R"(AUTHORITY["EPSG","{}"]])",
                    name, wktOfDegrees(*datum), 6 * zone - 183, centralScale, falseEasting,
                    hemisphere == 'S' ? southernFalseNorthing : 0, code));
  }
  return std::nullopt;
}

bool isTrueToScale(const Crs& crs, Point point) {
  // The scale passes 1.01 about 920 km from the central meridian.
  return !crs.geographic && commonCrs(crs.epsg).has_value() && std::abs(point.x - falseEasting) < 800'000 &&
         std::abs(point.y) < 1e7;
}

double gridConvergenceOf(const Crs& zone, Point point) {
  const bool isSouthern = std::ranges::any_of(utmZones, [&](const Zones& zones) {
    return zones.hemisphere == 'S' && zone.epsg >= zones.first && zone.epsg <= zones.last;
  });
  const double northing = (point.y - (isSouthern ? southernFalseNorthing : 0)) / centralScale;
  // The footpoint is the point of the central meridian that has this northing. The series is in the third flattening.
  const double n = zone.flattening / (2 - zone.flattening);
  const double rectifying = northing * (1 + n) / (zone.semiMajorAxis * (1 + n * n / 4));
  const double footpoint =
      rectifying + 1.5 * n * std::sin(2 * rectifying) + 21.0 / 16 * n * n * std::sin(4 * rectifying);
  const double eccentricitySquared = zone.flattening * (2 - zone.flattening);
  const double primeVertical =
      zone.semiMajorAxis / std::sqrt(1 - eccentricitySquared * std::pow(std::sin(footpoint), 2));
  const double easting = (point.x - falseEasting) / centralScale;
  return std::atan2(std::tanh(easting / primeVertical) * std::sin(footpoint), std::cos(footpoint));
}

}  // namespace heightstack
