// What a user should hear about a stack that is valid, but may not be what was meant.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/terrain/measurement.hpp"
#include "app/terrain/plan.hpp"

namespace heightstack {

/// Layers with the same note share it. `measurements` has one entry for each layer, or is empty if they are not known.
std::vector<std::string> notesOn(const Stack& stack, const Plan& plan,
                                 std::span<const std::shared_ptr<const Measurement>> measurements);

/// Returns whether a note could follow from the layer's samples.
inline bool needsStats(const LayerSettings& layer) { return layer.blend == Blend::subtract; }

}  // namespace heightstack
