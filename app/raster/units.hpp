#pragma once

#include <optional>
#include <string_view>

#include "app/raster/reader.hpp"

namespace heightstack {

inline constexpr double metresInFoot = 0.3048;
inline constexpr double metresInSurveyFoot = 1200.0 / 3937;

/// Returns the metres in a unit of length as files spell it, such as "ft" or "US survey foot".
std::optional<double> metresIn(std::string_view unit);

enum class LengthUnit : std::uint8_t { metre, foot, surveyFoot, kilometre, decimetre, centimetre, millimetre, fathom };

double metresIn(LengthUnit unit);
/// Takes any of the spellings that metresIn does.
std::optional<LengthUnit> unitNamed(std::string_view name);

/// Returns a known unit of this many metres.
HeightUnit heightUnitOf(double metres);

/// Sets the header's unit from the name that its band gives, or else from its vertical CRS.
void resolveUnit(RasterHeader& header, std::string_view named);

/// Gives heights of no known unit the feet of their projection, if it is in feet.
void assumeUnitOfProjection(RasterHeader& header);

}  // namespace heightstack
