#pragma once

#include <span>

#include "app/io/inputs.hpp"

namespace heightstack {

/// Throws FileError if writing these files, which lie in one folder, would replace an input or add a layer to an input
/// folder.
void refuseOutputsAmongInputs(std::span<const std::filesystem::path> outputs, const Inputs& inputs, const Stack& stack,
                              bool areTiles = false);

}  // namespace heightstack
