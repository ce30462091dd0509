#pragma once

#include <functional>
#include <span>

#include "app/raster/georeference.hpp"
#include "app/raster/reader.hpp"
#include "app/raster/shrink.hpp"
#include "kernels/layer.hpp"

namespace heightstack {

/// Turns places on the target, in its cells, into places on the source, in its. NaN is nowhere. Any thread may call it.
using Mapping = std::function<void(std::span<Point>)>;

/// Puts the first samples on each other, and takes this many of the source's for each of the target's.
Mapping stepping(Point step);

/// Resamples a raster onto `size` cells, as floats in the source's own numbers. With no filter it averages where it
/// shrinks, and is cubic elsewhere. A void is never blended in. By the usual rule a cell is a void if most of it is, or
/// if its middle is off the source.
ReaderPointer warped(ReaderPointer source, Size size, Mapping mapping, std::optional<Filter> filter = {},
                     VoidRule rule = VoidRule::majority);

/// The header of what `warped` gives.
RasterHeader warpedHeader(RasterHeader source, Size size, VoidRule rule);

/// Roughly the memory which that takes, beside its source's and outside its room.
std::size_t bytesForWarping(const RasterHeader& source, Size size);

}  // namespace heightstack
