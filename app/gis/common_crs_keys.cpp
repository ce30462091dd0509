#include "app/gis/common_crs_keys.hpp"

#include <utility>

#include "app/gis/common_crs.hpp"

namespace heightstack {
namespace {

enum Key : std::uint16_t {
  model = 1024,
  rasterType = 1025,
  citation = 1026,
  geographicCode = 2048,
  geographicCitation = 2049,
  angularUnit = 2054,
  semiMajorAxis = 2057,
  inverseFlattening = 2059,
  projectedCode = 3072,
  projectedCitation = 3073,
  linearUnit = 3076
};
constexpr int userDefined = 32767;

/// Returns whether a key agrees with the system's definition, and adds nothing to it.
bool agrees(const Crs& crs, int key, int value, const std::vector<double>& doubles) {
  const auto isNear = [](double a, double b) { return std::abs(a / b - 1) < 1e-12; };
  const double number = std::cmp_less(value, doubles.size()) ? doubles[value] : 0;
  switch (key) {
    case model: return value == (crs.geographic ? 2 : 1);
    case rasterType:
    case citation:
    case geographicCitation:
    case projectedCitation: return true;
    case geographicCode:
    case projectedCode: return value == crs.epsg;
    case angularUnit: return value == 9102;
    case semiMajorAxis: return isNear(number, crs.semiMajorAxis);
    case inverseFlattening: return isNear(1 / number, crs.flattening);
    case linearUnit: return value == 9001 && !crs.geographic;
    default: return false;
  }
}

}  // namespace

bool isPixelIsPoint(const GeoKeys& keys) { return keys.valueOf(rasterType) == 2; }

std::optional<GeoKeys> keysOfCommonCrs(const Crs& crs) {
  if (crs.epsg == 0 || crs.statesDatum()) return std::nullopt;
  const auto code = static_cast<std::uint16_t>(crs.epsg);
  // The directory has version 1.1.0 and three keys: the model type, PixelIsArea, and the EPSG code.
  if (crs.geographic) return GeoKeys{{1, 1, 0, 3, model, 0, 1, 2, rasterType, 0, 1, 1, geographicCode, 0, 1, code}};
  return GeoKeys{{1, 1, 0, 3, model, 0, 1, 1, rasterType, 0, 1, 1, projectedCode, 0, 1, code}};
}

std::optional<Crs> commonCrsIn(const GeoKeys& keys) {
  if (keys.directory.empty()) return Crs{};
  const int code = keys.valueOf(keys.valueOf(model) == 1 ? projectedCode : geographicCode).value_or(userDefined);
  // Some programs put units and whole definitions in the citations.
  if (code >= userDefined || !keys.valueOf(model) || keys.text.contains('=')) return std::nullopt;
  std::optional<Crs> crs = commonCrs(code);
  for (std::size_t at = 4; crs && at + 4 <= keys.directory.size(); at += 4) {
    if (!agrees(*crs, keys.directory[at], keys.directory[at + 3], keys.doubles)) crs.reset();
  }
  return crs;
}

}  // namespace heightstack
