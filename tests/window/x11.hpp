// What other programs on an X display do to a window.
#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "kernels/geometry.hpp"

namespace heightstack::test {

/// Drops a path on the X window of this id, as a file manager does. `pump` lets that window take in its events.
/// Says whether the window accepted it.
bool dropOnWindow(unsigned long window, const std::filesystem::path& path, const std::function<void()>& pump);

/// Part of the window, as it is on the screen.
std::vector<unsigned long> pixelsOf(unsigned long window, Rect part);

}  // namespace heightstack::test
