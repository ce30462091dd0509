#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/cli/commands.hpp"

namespace heightstack {

struct Call {
  Command command = nullptr;
  Options options;
};

/// Takes the arguments after the program's name. Returns nothing if it has printed help. Throws UsageError.
std::optional<Call> parseCommandLine(std::vector<std::string> arguments);

}  // namespace heightstack
