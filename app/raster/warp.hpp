#pragma once

#include <functional>
#include <span>

#include "app/raster/georeference.hpp"
#include "app/raster/reader.hpp"
#include "app/raster/shrink.hpp"
#include "kernels/layer.hpp"

namespace heightstack {

/// Maps points from the target's cells to the source's, or to NaN if they have no place there. Any thread may call it.
using Mapping = std::function<void(std::span<Point>)>;

/// Returns a mapping that aligns the first samples, and advances `step` source cells for each target cell.
Mapping stepping(Point step);

/// Resamples a raster onto `size` cells, as floats in the source's own numbers. With no filter it averages where it
/// shrinks, and is cubic elsewhere. A void is never blended in. By the usual rule a cell is a void if most of it is, or
/// if its middle is off the source.
ReaderPointer warped(ReaderPointer source, Size size, Mapping mapping, std::optional<Filter> filter = {},
                     VoidRule rule = VoidRule::majority);

/// Returns the header of the reader that `warped` would return.
RasterHeader warpedHeader(RasterHeader source, Size size, VoidRule rule);

/// Estimates the memory of a warp, not counting its source or the spill pool.
std::size_t bytesForWarping(const RasterHeader& source, Size size);

}  // namespace heightstack
