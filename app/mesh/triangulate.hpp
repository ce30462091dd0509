// Meshes a rectangle of samples in blocks, on all cores, and joins the blocks.
#pragma once

#include <functional>
#include <optional>

#include "app/mesh/mesh.hpp"

namespace heightstack {

/// The most triangles that the formats can count.
inline constexpr std::size_t mostTriangles = 0xfffffff0;

/// This callback receives the share of the work that was just done, on any thread. It may throw.
using ShareDone = std::function<void(double share)>;

/// Returns an open mesh within `maxError` of every sample that it covers, or nothing if that takes more than `limit`
/// triangles. `part` must have at least 2 x 2 samples.
std::optional<Mesh> triangulate(const GridHeights& heights, Rect part, double maxError, std::size_t limit,
                                const ShareDone& done);

/// Estimates how many triangles `triangulate` would give, from a hundredth of the samples.
double estimateTriangles(const GridHeights& heights, Rect part, double maxError);

}  // namespace heightstack
