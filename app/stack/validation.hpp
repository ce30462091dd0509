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
  /// Editing can lead to it, as deleting a layer that a mask names does. Such a stack must still open, so that it can
  /// be mended, and only building it is refused.
  bool isTolerated = false;
};

std::optional<LayerFault> faultOf(std::span<const LayerSettings> layers, std::size_t index);

}  // namespace heightstack
