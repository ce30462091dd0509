#include "app/raster/units.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/support/text.hpp"

namespace heightstack {
namespace {

struct Unit {
  double metres;
  std::string_view spellings;  ///< Letters only, between spaces. The first is its symbol.
};

constexpr Unit units[] = {
    {1, " m metre metres meter meters "},
    {1000, " km kilometre kilometres kilometer kilometers "},
    {0.1, " dm decimetre decimetres decimeter decimeters "},
    {0.01, " cm centimetre centimetres centimeter centimeters "},
    {0.001, " mm millimetre millimetres millimeter millimeters "},
    {metresInFoot, " ft foot feet internationalfoot internationalfeet footinternational "},
    {metresInSurveyFoot, " ftus usft ussurveyfoot ussurveyfeet footus usfoot usfeet surveyfoot surveyfeet "},
    {1.8288, " fathom fathoms "},
};

std::string symbolOf(double metres) {
  for (const Unit& unit : units) {
    if (std::abs(unit.metres / metres - 1) < 1e-9)
      return std::string(unit.spellings.substr(1, unit.spellings.find(' ', 1) - 1));
  }
  return fmt::format("units of {:g} m", metres);
}

}  // namespace

std::optional<double> metresIn(std::string_view unit) {
  // Words come off its end, for such as "feet above NAVD88".
  for (std::size_t end = unit.size(); end != std::string_view::npos && end > 0; end = unit.rfind(' ', end - 1)) {
    std::string letters = lowerCase(unit.substr(0, end));
    std::erase_if(letters, [](char letter) { return letter < 'a' || letter > 'z'; });
    for (const Unit& known : units) {
      if (known.spellings.find(fmt::format(" {} ", letters)) != std::string_view::npos) return known.metres;
    }
  }
  return std::nullopt;
}

double settleUnit(RasterHeader& header, std::string_view named) {
  const Crs crs = header.place().crs;
  if (crs.countsDepth) header.assumptions.emplace_back("its values are depths, and are taken as they are, not negated");
  if (const std::optional<double> metres = metresIn(named)) {
    header.unit = named;
    return *metres;
  }
  if (crs.verticalUnit > 0) {
    header.unit = symbolOf(crs.verticalUnit);
    return crs.verticalUnit;
  }
  if (!named.empty()) {
    header.assumptions.push_back(fmt::format("its heights are taken as metres, since \"{}\" is no length", named));
  } else if (!crs.geographic && crs.unit < 1) {
    header.assumptions.emplace_back(
        "its heights are taken as metres, though its coordinates are not; gdal_edit.py -units ft states feet");
  }
  return 1;
}

}  // namespace heightstack
