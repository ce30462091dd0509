// Single landforms, to be placed.
#pragma once

#include "assets/make_sample/surface.hpp"

namespace heightstack::sample {

/// Returns a volcano that rises from 0 at its foot to 1 on the rim of its crater.
Surface volcano();

/// Returns the metres that a meteorite adds to the ground, and takes from it.
Surface crater();

}  // namespace heightstack::sample
