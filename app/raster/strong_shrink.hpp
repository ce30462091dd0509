// A warp onto cells that each span many samples. The samples under even one block of such cells may not fit in memory,
// so the cells gather what they need as the source's rows pass.
#pragma once

#include "app/raster/warp.hpp"

namespace heightstack {

/// It goes by the whole target, so that every part of a build takes the same path.
bool shrinksStrongly(Size target, const Mapping& mapping);

/// As `warped`.
ReaderPointer stronglyShrunk(ReaderPointer source, Size size, Mapping mapping, std::optional<Filter> filter,
                             VoidRule rule);

}  // namespace heightstack
