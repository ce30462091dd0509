// Single landforms, to be placed.
#pragma once

#include "assets/make_sample/surface.hpp"

namespace heightstack::sample {

/// From 0 at its foot to 1 on the rim of its crater.
Surface volcano();

/// The metres that a meteorite adds to the ground, and takes from it.
Surface crater();

}  // namespace heightstack::sample
