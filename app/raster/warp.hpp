#pragma once

#include <functional>
#include <span>

#include "app/raster/georeference.hpp"
#include "app/raster/reader.hpp"

namespace heightstack {

/// Turns places on the target, in its cells, into places on the source, in its. NaN is nowhere. Any thread may call it.
using Mapping = std::function<void(std::span<Point>)>;

/// A source with more cells than this across one of the target's is averaged, and any other is interpolated.
inline constexpr double shrinkingFrom = 1.25;

/// Resamples a raster onto `size` cells, as floats in the source's own numbers. Interpolation is the monotone cubic
/// that enlarges layers. A void is never blended in, and a cell is a void if most of it is, or its middle is off the
/// source.
ReaderPointer warped(ReaderPointer source, Size size, Mapping mapping);

}  // namespace heightstack
