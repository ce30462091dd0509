#include "app/raster/units.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/support/text.hpp"

namespace heightstack {
namespace {

struct Unit {
  double metres;
  /// The spellings have only letters, and are separated by spaces. The first is the symbol.
  std::string_view spellings;
};

/// The units are in the order of LengthUnit.
constexpr Unit units[] = {
    {1, " m metre metres meter meters "},
    {metresInFoot, " ft foot feet internationalfoot internationalfeet footinternational "},
    {metresInSurveyFoot, " ftus usft ussurveyfoot ussurveyfeet footus usfoot usfeet surveyfoot surveyfeet "},
    {1000, " km kilometre kilometres kilometer kilometers "},
    {0.1, " dm decimetre decimetres decimeter decimeters "},
    {0.01, " cm centimetre centimetres centimeter centimeters "},
    {0.001, " mm millimetre millimetres millimeter millimeters "},
    {1.8288, " fathom fathoms "},
};

std::string symbolOf(double metres) {
  for (const Unit& unit : units) {
    if (std::abs(unit.metres / metres - 1) < 1e-9)
      return std::string(unit.spellings.substr(1, unit.spellings.find(' ', 1) - 1));
  }
  return fmt::format("units of {:g} m", metres);
}

/// Matches "m**2 s**-2", "m2 s-2", "m^2/s^2" and their like.
bool isGeopotential(std::string_view unit) {
  std::string bare = lowerCase(unit);
  std::erase_if(bare, [](char letter) { return std::string_view(" *^.[]").contains(letter); });
  return bare == "m2s-2" || bare == "m2/s2";
}

}  // namespace

double metresIn(LengthUnit unit) { return units[static_cast<int>(unit)].metres; }

std::optional<LengthUnit> unitNamed(std::string_view name) {
  // Trailing words are dropped one by one, to match names such as "feet above NAVD88".
  for (std::size_t end = name.size(); end != std::string_view::npos && end > 0; end = name.rfind(' ', end - 1)) {
    std::string letters = lowerCase(name.substr(0, end));
    std::erase_if(letters, [](char letter) { return letter < 'a' || letter > 'z'; });
    for (const Unit& known : units) {
      if (known.spellings.contains(fmt::format(" {} ", letters))) return static_cast<LengthUnit>(&known - units);
    }
  }
  return std::nullopt;
}

std::optional<double> metresIn(std::string_view unit) {
  const std::optional<LengthUnit> known = unitNamed(unit);
  return known ? std::optional(metresIn(*known)) : std::nullopt;
}

HeightUnit heightUnitOf(double metres) { return {.name = symbolOf(metres), .metres = metres, .isKnown = true}; }

void resolveUnit(RasterHeader& header, std::string_view named) {
  const Crs& crs = header.place().crs;
  HeightUnit& unit = header.unit;
  if (isGeopotential(named)) {
    constexpr double standardGravity = 9.80665;
    unit = {.name = std::string(named), .metres = 1 / standardGravity, .isKnown = true};
  } else if (const std::optional<double> metres = metresIn(named)) {
    unit = {.name = std::string(named), .metres = *metres, .isKnown = true};
  } else if (crs.verticalUnit > 0) {
    unit = heightUnitOf(crs.verticalUnit);
  } else if (!named.empty()) {
    header.assumptions.push_back(fmt::format("its unit, \"{}\", is no length and is not used; ⟨unit⟩ sets one", named));
  }
  unit.isOnBand = unit.isKnown && !isGeopotential(named);
  unit.isDepth = crs.countsDepth;
}

void assumeUnitOfProjection(RasterHeader& header) {
  const Crs& crs = header.place().crs;
  // Several countries have had a foot of their own.
  if (header.unit.isKnown || crs.geographic || std::abs(crs.unit - metresInFoot) > 1e-3) return;
  const bool isDepth = header.unit.isDepth;
  header.unit = heightUnitOf(crs.unit);
  header.unit.isDepth = isDepth;
}

}  // namespace heightstack
