#pragma once

#include "app/raster/reader.hpp"

namespace heightstack {

/// Averages a raster down to `size`, corner sample on corner sample, as floats in the source's own numbers.
/// Voids count for nothing, and a cell that is mostly void is a void.
ReaderPointer shrunk(ReaderPointer source, Size size);

}  // namespace heightstack
