// Brings a stack that was read from a file of an older version up to the current one.
#pragma once

#include "app/stack/stack.hpp"

namespace heightstack {

/// Adds explicit settings wherever the newer rules would change a layer. Reads the headers of the few files that this
/// depends on. A stack of the current version is left alone.
void migrate(Stack& stack);

}  // namespace heightstack
