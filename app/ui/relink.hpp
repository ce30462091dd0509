#pragma once

#include <filesystem>
#include <optional>

#include "app/stack/stack.hpp"

namespace heightstack {

/// Gives a layer, or one table of its mask, another file. Other files that are missing follow, if they lie beside it.
void relink(Stack& stack, std::size_t layer, std::optional<std::size_t> mask, const std::filesystem::path& path);

}  // namespace heightstack
