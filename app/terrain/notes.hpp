// What a user should hear about a stack that is valid, but may not be what was meant.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/terrain/plan.hpp"

namespace heightstack {

/// Of a layer's samples as they were read onto the grid.
struct Sighting {
  Survey survey;
  Size size;
};

/// `sightings` has one for each layer, unset where its samples were not surveyed. Layers with the same note share it.
std::vector<std::string> notesOn(const Stack& stack, const Plan& plan,
                                 const std::vector<std::optional<Sighting>>& sightings);

/// Whether a note could follow from the layer's samples.
bool deservesSurvey(const Stack& stack, const Plan& plan, std::size_t layer);

}  // namespace heightstack
