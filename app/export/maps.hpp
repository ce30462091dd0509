// Maps of the ground's shape, and of the layers that made it.
#pragma once

#include <functional>

#include "app/raster/raster.hpp"
#include "app/terrain/terrain.hpp"

namespace heightstack {

/// These three take slopes by central differences, and one-sided ones beside a void or the edge.
/// Floats of degrees, with voids where the heights have them.
Raster slopeMap(const Rows& heights, const Grid& grid);
/// Bytes from 1 to 255 under a sun at azimuth 315 and elevation 45, and 0 at voids.
Raster hillshadeMap(const Rows& heights, const Grid& grid);
/// Three bytes a cell: east, north and up. DirectX has south for north.
Raster normalMap(const Rows& heights, const Grid& grid, bool isDirectX);

/// Floats: the highest layer that changed each cell, by its number in the stack, from 1. Voids are 0.
Raster topLayerMap(Terrain& terrain, const Rows& heights, Progress& progress);

/// Gives `use` bytes for each layer in use, top first, with its index in the stack. At each cell they
/// add up to 255. A layer covers those beneath by its weight, wherever it changes the ground.
void forEachWeightMap(Terrain& terrain, const std::function<Raster(Raster)>& resample, Progress& progress,
                      const std::function<void(std::size_t layer, const Rows& weights)>& use);

}  // namespace heightstack
