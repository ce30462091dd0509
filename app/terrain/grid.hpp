// The grid of a stack's result, and where it lies.
#pragma once

#include "app/terrain/plan.hpp"

namespace heightstack {

/// Sets the plan's grid and place from its layers. Throws UsageError where the settings do not fit them.
void chooseGrid(const Stack& stack, Plan& plan);

}  // namespace heightstack
