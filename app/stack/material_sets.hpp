// Sets of materials to start from, fitted to a terrain.
#pragma once

#include "app/stack/stack.hpp"

namespace heightstack {

enum class MaterialSet : std::uint8_t { temperate, alpine, desert, island };

struct Landscape {
  Range heights;
  double length = 0;            ///< The metres along its long side.
  std::optional<double> water;  ///< The level of the sea, if there is one.
};

/// Returns materials whose masks are in metres, and so stay put when the terrain changes. They follow the erosion,
/// roads, pads and rivers among the layers.
std::vector<LayerSettings> materialsOf(MaterialSet set, const Landscape& landscape,
                                       std::span<const LayerSettings> layers);

}  // namespace heightstack
