#pragma once

#include <optional>
#include <string_view>

#include "app/raster/reader.hpp"

namespace heightstack {

inline constexpr double metresInFoot = 0.3048;
inline constexpr double metresInSurveyFoot = 1200.0 / 3937;

/// For a unit of length as files spell it, such as "ft" or "US survey foot".
std::optional<double> metresIn(std::string_view unit);

/// The metres in one unit of a file's heights: by the name that it gives, or else by its vertical CRS.
/// The header is told the unit, and what had to be assumed.
double settleUnit(RasterHeader& header, std::string_view named);

}  // namespace heightstack
