// The options of `view` and `render` that say how the terrain is looked at.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "app/stack/view.hpp"

namespace heightstack {

struct ViewOption {
  std::string name;
  std::string form;  ///< The form of the option's value. A flag has none, and an optional one is in brackets.
  std::string help;
  /// Throws UsageError with the form that it expects.
  std::function<void(ViewSettings&, const std::string&)> set;
  bool isForPictures = false;  ///< Whether only `render` has it.
};

std::vector<ViewOption> viewOptions();

}  // namespace heightstack
