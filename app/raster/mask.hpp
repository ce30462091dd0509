#pragma once

#include "app/raster/reader.hpp"

namespace heightstack {

/// One plane of greys times alpha, so that white paint on a transparent ground masks as it looks.
ReaderPointer asMask(ReaderPointer source);

}  // namespace heightstack
