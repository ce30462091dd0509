// Checks that a layer's settings are consistent with each other, wherever they came from.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "app/stack/stack.hpp"

namespace heightstack {

struct LayerFault {
  std::string_view key;  ///< The key of the setting that is at fault.
  std::string cause;
};

std::optional<LayerFault> faultOf(std::span<const LayerSettings> layers, std::size_t index);

}  // namespace heightstack
