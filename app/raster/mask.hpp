#pragma once

#include "app/raster/reader.hpp"

namespace heightstack {

/// Reads a mask as its greys times its alpha, so that white paint on a transparent background masks as it looks.
ReaderPointer asMask(ReaderPointer source);

/// Returns the one whole number besides 0 that a mask holds, if it is an outline: any such number where the mask is
/// georeferenced, and otherwise only 1. It reads only as far as it must to rule that out.
std::optional<float> outlineIdOf(RasterReader& mask);

}  // namespace heightstack
