#include "app/gis/common_crs.hpp"

#include <fmt/core.h>

#include <charconv>
#include <utility>

namespace heightstack {
namespace {

struct Datum {
  int code;  ///< Of its longitude and latitude.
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
          .flattening = 1 / datum.inverseFlattening};
}

/// Zero unless it is just as this file spells it.
int commonCodeOf(const Crs& crs) {
  int code = 0;
  const std::string_view digits = std::string_view(crs.code).substr(crs.code.find(':') + 1);
  std::from_chars(digits.begin(), digits.end(), code);
  return commonCrs(code).value_or(Crs{}).wkt == crs.wkt && crs.known() ? code : 0;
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
        fmt::format(
            R"(PROJCS["{}",{},PROJECTION["Transverse_Mercator"],PARAMETER["latitude_of_origin",0],)"
            R"(PARAMETER["central_meridian",{}],PARAMETER["scale_factor",0.9996],PARAMETER["false_easting",{}],)"
            R"(PARAMETER["false_northing",{}],UNIT["metre",1],AXIS["Easting",EAST],AXIS["Northing",NORTH],)"
            R"(AUTHORITY["EPSG","{}"]])",
            name, wktOfDegrees(*datum), 6 * zone - 183, falseEasting, hemisphere == 'S' ? 10'000'000 : 0, code));
  }
  return std::nullopt;
}

std::optional<GeoKeys> commonKeysOf(const Crs& crs) {
  const auto code = static_cast<std::uint16_t>(commonCodeOf(crs));
  if (code == 0 || !crs.verticalWkt.empty()) return std::nullopt;
  // Version 1.1.0 with three keys: the kind of model, that a pixel is an area, and the system.
  if (crs.geographic) return GeoKeys{{1, 1, 0, 3, 1024, 0, 1, 2, 1025, 0, 1, 1, 2048, 0, 1, code}};
  return GeoKeys{{1, 1, 0, 3, 1024, 0, 1, 1, 1025, 0, 1, 1, 3072, 0, 1, code}};
}

std::optional<Crs> commonCrsIn(const GeoKeys& keys) {
  if (keys.directory.empty()) return Crs{};
  const bool isProjected = keys.valueOf(1024) == 1;
  std::optional<Crs> crs = commonCrs(keys.valueOf(isProjected ? 3072 : 2048).value_or(0));
  // Some programs put units and whole definitions in the citations.
  if (!crs || keys.valueOf(1024) != (crs->geographic ? 2 : 1) || keys.text.find('=') != std::string::npos)
    return std::nullopt;
  for (std::size_t at = 4; at + 4 <= keys.directory.size(); at += 4) {
    const int key = keys.directory[at];
    const int value = keys.directory[at + 3];
    const bool isCitation = key == 1026 || key == 2049 || key == 3073;
    const bool isUsualUnit = (key == 2054 && value == 9102) || (key == 3076 && value == 9001);
    const double number = std::cmp_less(value, keys.doubles.size()) ? keys.doubles[value] : 0;
    const bool isOwnEllipsoid =
        (key == 2057 && number == crs->semiMajorAxis) || (key == 2059 && 1 / number == crs->flattening);
    if (key > 1025 && key != (isProjected ? 3072 : 2048) && !isCitation && !isUsualUnit && !isOwnEllipsoid)
      return std::nullopt;
  }
  return crs;
}

bool isTrueToScale(const Crs& crs, Point point) {
  // The scale passes 1.01 about 920 km from the central meridian.
  return !crs.geographic && commonCodeOf(crs) != 0 && std::abs(point.x - falseEasting) < 800'000 &&
         std::abs(point.y) < 1e7;
}

}  // namespace heightstack
