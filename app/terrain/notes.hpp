// What a user should hear about a stack that is valid, but may not be what was meant.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/terrain/plan.hpp"

namespace heightstack {

/// Layers with the same note share it. `alignments` has one for each layer, or none where they are not known.
std::vector<std::string> notesOn(const Stack& stack, const Plan& plan,
                                 std::span<const std::optional<double>> alignments);

/// Whether a note could follow from the layer's samples.
bool deservesSurvey(const Stack& stack, const Site& site, std::size_t layer);

}  // namespace heightstack
