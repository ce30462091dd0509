// The options of `view` and `render` that say how the terrain is looked at.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "app/render/view.hpp"

namespace heightstack {

struct ViewOption {
  std::string name;
  std::string form;  ///< The form of the option's value. A flag has none, and an optional one is in brackets.
  std::string help;
  /// Throws UsageError with the form that it expects.
  std::function<void(const std::string&)> set;
};

std::vector<ViewOption> optionsFor(ViewSettings& view);

}  // namespace heightstack
