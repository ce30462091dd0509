#pragma once

#include <map>
#include <string>

#include "kernels/geometry.hpp"

namespace heightstack {

/// Where each widget was in the last frame, by name, so that whatever drives the window can click on it.
using WidgetPlaces = std::map<std::string, Rect>;

}  // namespace heightstack
