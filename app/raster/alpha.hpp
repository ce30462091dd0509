// Normalises alpha, so that it runs from 0 to the header's white and is not multiplied into the samples.
#pragma once

#include "app/raster/reader.hpp"

namespace heightstack {

/// Stretches alpha whose opaque is 1, 255, 32767 or 65535 to the header's white. On its first read it looks through
/// the raster, as far as it must, to see which of these it is.
ReaderPointer withFullScaleAlpha(ReaderPointer source, ReaderFactory reopen);

/// Divides the samples by their alpha, as floats. The source has no colour.
ReaderPointer unpremultiplied(ReaderPointer source);

}  // namespace heightstack
