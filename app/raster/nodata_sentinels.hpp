#pragma once

#include "app/raster/reader.hpp"

namespace heightstack {

/// Makes voids of magnitudes past 1e30, and of -32768, -32767, -9999 and -99999 unless the ground around lies that
/// deep. With `reopen`, which gives the source again, it also makes voids of undeclared fill values.
ReaderPointer withSentinelsAsVoids(ReaderPointer source, ReaderFactory reopen = {});

/// Turns the samples that equal `nodata` into voids.
ReaderPointer withNodata(ReaderPointer source, double nodata);

}  // namespace heightstack
