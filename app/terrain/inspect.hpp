#pragma once

#include <vector>

#include "app/support/progress.hpp"
#include "app/terrain/plan.hpp"

namespace heightstack {

struct Inspection {
  Plan plan;                         ///< With every range settled.
  std::vector<HeightRange> heights;  ///< Of each layer by itself, in metres.
};

/// Reads every file through, and keeps none of it. Throws FileError.
Inspection inspect(const Stack& stack, Progress& progress);

}  // namespace heightstack
