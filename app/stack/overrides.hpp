#pragma once

#include <span>
#include <string>

#include "app/stack/stack.hpp"

namespace heightstack {

/// Applies each LAYER.KEY=VALUE in turn. Paths are relative to the working folder. Throws UsageError.
void applyOverrides(Stack& stack, std::span<const std::string> overrides);

}  // namespace heightstack
