// Warps onto cells that each span many samples. The samples under even one block of such cells may not fit in memory,
// so the cells gather what they need as the source's rows pass.
#pragma once

#include "app/raster/warp.hpp"

namespace heightstack {

/// Returns whether a warp needs this path. It judges the whole target, so that every part of a build agrees.
bool shrinksStrongly(Size target, const Mapping& mapping);

/// Works like `warped`.
ReaderPointer stronglyShrunk(ReaderPointer source, Size size, Mapping mapping, std::optional<Filter> filter,
                             VoidRule rule);

}  // namespace heightstack
