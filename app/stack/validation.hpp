// What a layer's settings must be when taken together, whoever made them.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "app/stack/stack.hpp"

namespace heightstack {

struct LayerFault {
  std::string_view key;  ///< Of the setting that is at fault.
  std::string cause;
};

std::optional<LayerFault> faultOf(std::span<const LayerSettings> layers, std::size_t index);

}  // namespace heightstack
