// A plan in words, for the terminal and the window alike.
#pragma once

#include <string>

#include "app/terrain/plan.hpp"

namespace heightstack {

/// Describes a grid, such as "1025 x 1025, 4 m cells".
std::string describeGrid(const Grid& grid);

/// Describes a file, such as "PNG, 512 x 512, 16-bit".
std::string describeSource(const SourcePlan& source);

/// Describes a layer's blend and range, such as "add, 0 to 512 m".
std::string describeUse(const Stack& stack, const Plan& plan, std::size_t layer);

/// `shift` is the metres by which a layer was raised.
std::string describeAlignment(const std::optional<double>& shift);

/// Describes a layer's resampling, such as "none", "enlarged" and "warped, averaged".
std::string describeResampling(const LayerSettings& settings, const LayerPlan& layer, const Plan& plan);

/// Describes a layer's blend, such as "base", "add" or "pass-through".
std::string describeBlend(const LayerSettings& layer, const LayerRole& role);
/// Describes a filter's settings, such as "radius 20 m, amount 1".
std::string describeSettings(const AnyFilter& filter);

std::string describeShape(const Shape& shape);

}  // namespace heightstack
