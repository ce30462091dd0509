// Fitting heights along a line. Each list has one value for each station.
#pragma once

#include <span>
#include <vector>

#include "app/shapes/courses.hpp"

namespace heightstack {

/// Replaces each NaN by a straight line between its neighbours, or at an end by the nearest value. Returns false if all
/// are NaN.
bool fillGaps(std::span<const Station> stations, std::vector<double>& values);

/// Smooths values over about `length` metres. The ends keep theirs, as do stations with a node if it `keepsNodes`.
/// No step becomes steeper than the steepest was, and a straight ramp stays as it is.
std::vector<double> smoothed(std::span<const Station> stations, std::vector<double> values, double length,
                             bool keepsNodes = false);

/// Returns the values nearest to the targets, by weighted squares, of which each differs from the one before by no more
/// than its limit. Weights must be positive.
std::vector<double> limitedFit(std::span<const double> targets, std::span<const double> weights,
                               std::span<const double> limits);

}  // namespace heightstack
