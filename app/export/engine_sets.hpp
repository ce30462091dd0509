#pragma once

#include "app/stack/stack.hpp"

namespace heightstack {

/// Returns the outputs that an engine needs of a stack, all in one folder, with the heights first.
std::vector<OutputSettings> outputsFor(Preset engine, const std::filesystem::path& folder, const Stack& stack);

/// Puts outputs at the end of a list. Any that the list has under the same name move there, and keep their settings.
void appendOutputs(std::vector<OutputSettings>& list, std::span<const OutputSettings> outputs);

}  // namespace heightstack
